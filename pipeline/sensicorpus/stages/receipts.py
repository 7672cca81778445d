"""What each stage last read and wrote. It tells stale and mismatched tables, however they were built."""

import json
from pathlib import Path
from typing import Any

from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.fingerprint import fingerprint
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import file_hash, write_json


def _path(stage: str, corpus: Corpus) -> Path:
    return corpus.processed / "receipts" / f"{stage}.json"


def write(stage: str, corpus: Corpus, began_with: dict[str, Any]) -> None:
    read, wrote = (
        {file: file_hash(corpus.processed / file) for file in sorted(files)}
        for files in (corpus.inputs - corpus.outputs, corpus.outputs)
    )
    write_json(_path(stage, corpus), {"fingerprint": began_with, "read": read, "wrote": wrote})


def renew(stage: str, corpus: Corpus) -> None:
    """Accept a change of fingerprint that is known to leave the stage's output as it is."""
    write_json(_path(stage, corpus), _read(stage, corpus) | {"fingerprint": fingerprint(stage, corpus)})


def require_in_step(corpus: Corpus, last: str) -> None:
    """Stop unless the stages up to `last` each read what the earlier ones last wrote, and that is still there."""
    written: dict[str, str] = {}
    for stage in _leading_to(last):
        receipt = _read(stage, corpus)
        if "wrote" not in receipt:
            state = "last ran under an earlier release" if receipt else "has not run"
            raise SensicorpusError(f"The {stage} stage {state} for '{corpus.name}'. {corpus.how_to_build}")
        if changed := [file for file, digest in receipt["read"].items() if written.get(file, digest) != digest]:
            raise SensicorpusError(
                f"The stages of '{corpus.name}' are out of step: {listing(changed, 3)} changed after the {stage} stage "
                f"ran. {corpus.how_to_build}"
            )
        for file, digest in receipt["wrote"].items():
            if not (corpus.processed / file).is_file() or file_hash(corpus.processed / file) != digest:
                raise corpus.damaged(file, f"it is not as the {stage} stage wrote it")
        written |= receipt["wrote"]


def first_stale_stage(corpus: Corpus) -> str | None:
    """Of the stages that lead to the release."""
    for stage in _leading_to("export"):
        receipt = _read(stage, corpus)
        if receipt.get("fingerprint") != fingerprint(stage, corpus):
            return stage
        paths = {corpus.processed / file: digest for file, digest in receipt["read"].items()}
        if not all(path.exists() and file_hash(path) == digest for path, digest in paths.items()):
            return stage
    return None


def _leading_to(last: str) -> list[str]:
    return list(STAGES)[: list(STAGES).index(last) + 1]


def _read(stage: str, corpus: Corpus) -> dict[str, Any]:
    try:
        return json.loads(_path(stage, corpus).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
