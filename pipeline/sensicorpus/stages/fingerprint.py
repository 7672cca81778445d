"""One small file for each stage that changes when its params, its code or its outside inputs do.

DVC follows neither imports nor a corpus's merged params, so each stage depends on this file instead.
"""

from pathlib import Path
from typing import Any

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.parsing import models
from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.code import code_of, contents_digest, digest
from sensicorpus.support.files import write_json

_ASK_THE_SOURCE = ("download", "silver", "split", "export", "report")
_OTHER_PARAMS = {
    "download": {"source", "documents", "topics", "keep_unjudged"},
    "silver": {"source", "seed", "types"},
    "split": {"source", "seed", "preset"},
    "golden": {"seed"},
    "benchmark": {"seed", "preset"},
}


def run(corpus: Corpus) -> str:
    for stage in STAGES:
        write_json(corpus.processed / "fingerprints" / f"{stage}.json", fingerprint(stage, corpus))
    return "params, code and inputs noted"


def fingerprint(stage: str, corpus: Corpus) -> dict[str, Any]:
    if stage == "benchmark" and not corpus.params.benchmark.enabled:
        return {}
    params = corpus.params.model_dump(mode="json", include={stage, *_OTHER_PARAMS.get(stage, ())})
    params = corpus.params.published() if stage == "export" else params
    return {"params": params, "inputs": _inputs(stage, corpus), **_code(stage, corpus)}


def _inputs(stage: str, corpus: Corpus) -> str | None:
    """What a stage reads that is not another stage's output."""
    params, annotation = corpus.params, AnnotationFolder(corpus.annotation)
    match stage:
        case "download":
            return digest(_listing(corpus))
        case "parse" if params.source != "released":
            return models.signature(params.parse.model)
        case "silver":
            return contents_digest([_own_files(corpus)[1], annotation.reviews])
        case "split":
            return contents_digest([annotation.pins])
        case "golden":
            return contents_digest([*annotation.vote_files(), annotation.decisions])
        case "benchmark":
            return digest([_stamp(params.benchmark.glove)])
        case "export":
            return contents_digest([annotation.types, annotation.withhold])
    return None


def _own_files(corpus: Corpus) -> tuple[Path | None, Path | None]:
    """The documents folder and the labels file, where a corpus has them."""
    from sensicorpus.sources import SOURCES

    source = SOURCES[corpus.params.source]
    return corpus.params.documents or source.documents, corpus.params.labels or source.labels


def _listing(corpus: Corpus) -> list[object]:
    from sensicorpus.sources.folder import files_in

    documents, labels = _own_files(corpus)
    if documents and labels:
        files = files_in(documents, labels, corpus.params.types)
        return [(file.doc_id, _stamp(file.path), file.metadata) for file in files]
    return [_stamp(path) for path in [documents, *sorted(documents.rglob("*"))]] if documents else []


def _stamp(path: Path | None) -> object:
    """Enough to tell that a file may have changed. `download` then hashes it, and only a real change goes further."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _code(stage: str, corpus: Corpus) -> dict[str, Any]:
    """Of the registry of sources, only the corpus's own counts, and only for the stages that ask it anything."""
    source = [corpus.source.files.__module__] if stage in _ASK_THE_SOURCE else []
    return code_of(f"sensicorpus.stages.{stage}", *source, without=["sensicorpus.sources"])
