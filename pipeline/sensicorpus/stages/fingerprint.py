"""One small file for each stage that changes when its params, its code or its outside inputs do.

DVC follows neither imports nor a corpus's merged params, so each stage depends on this file instead.
"""

from typing import Any

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core.params import Params
from sensicorpus.parsing import models
from sensicorpus.stages import STAGES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.code import code_of, contents_digest, digest
from sensicorpus.support.files import file_stamp, write_json

_ASK_THE_SOURCE = ("download", "clean", "silver", "split", "export", "report")
_OTHER_PARAMS = {
    "download": {"source", "documents"},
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
    own = corpus.source.params.model_fields.keys() - Params.model_fields.keys() if stage == "download" else ()
    params = corpus.params.model_dump(mode="json", include={stage, *own, *_OTHER_PARAMS.get(stage, ())})
    params = corpus.params.published() if stage == "export" else params
    return {"params": params, "inputs": _inputs(stage, corpus), **_code(stage, corpus)}


def _inputs(stage: str, corpus: Corpus) -> str | None:
    """What a stage reads that is not another stage's output."""
    params, annotation = corpus.params, AnnotationFolder(corpus.annotation)
    match stage:
        case "download":
            return digest(corpus.source.watch(params))
        case "parse" if not corpus.source.imported:
            return models.signature(params.parse.model)
        case "silver":
            files = [params.labels or corpus.source.labels, params.spans, annotation.sole(annotation.reviews)]
            copies = [params.redacted, *sorted(params.redacted.rglob("*"))] if params.redacted else []
            return digest([contents_digest(files), corpus.declared_types(), *map(file_stamp, copies)])
        case "split":
            return contents_digest([annotation.sole(annotation.pins)])
        case "golden":
            return contents_digest([*annotation.vote_files(), annotation.sole(annotation.decisions)])
        case "benchmark":
            return digest([file_stamp(params.benchmark.glove)])
        case "export":
            return contents_digest([annotation.types, annotation.sole(annotation.withhold)])
    return None


def _code(stage: str, corpus: Corpus) -> dict[str, Any]:
    """Of the registry of sources, only the corpus's own counts, and only for the stages that ask it anything."""
    source = [corpus.source.files.__module__] if stage in _ASK_THE_SOURCE else []
    return code_of(f"sensicorpus.stages.{stage}", *source, without=["sensicorpus.sources"])
