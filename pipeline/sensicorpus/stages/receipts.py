"""What each stage last ran with. `publish` tells a stale release by this, whether DVC or plain commands built it."""

import json
from pathlib import Path
from typing import Any

from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.fingerprint import fingerprint
from sensicorpus.support.files import file_hash, write_json


def _path(stage: str, corpus: Corpus) -> Path:
    return corpus.processed / "receipts" / f"{stage}.json"


def write(stage: str, corpus: Corpus, began_with: dict[str, Any]) -> None:
    read = {file: file_hash(corpus.processed / file) for file in sorted(corpus.inputs)}
    write_json(_path(stage, corpus), {"fingerprint": began_with, "read": read})


def renew(stage: str, corpus: Corpus) -> None:
    """Accept a change of fingerprint that is known to leave the stage's output as it is."""
    receipt = json.loads(_path(stage, corpus).read_bytes())
    write_json(_path(stage, corpus), receipt | {"fingerprint": fingerprint(stage, corpus)})


def first_stale_stage(corpus: Corpus) -> str | None:
    """Of the stages that lead to the release."""
    for stage in list(STAGES)[: list(STAGES).index("export") + 1]:
        if not _path(stage, corpus).exists():
            return stage
        receipt = json.loads(_path(stage, corpus).read_bytes())
        paths = {corpus.processed / file: digest for file, digest in receipt["read"].items()}
        if receipt["fingerprint"] != fingerprint(stage, corpus):
            return stage
        if not all(path.exists() and file_hash(path) == digest for path, digest in paths.items()):
            return stage
    return None
