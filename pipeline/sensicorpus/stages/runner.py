"""Run one stage, the same way from DVC, from a plain command and from Python."""

from contextlib import AbstractContextManager
from importlib import import_module

from filelock import FileLock, Timeout

from sensicorpus.core import tables
from sensicorpus.parsing.models import check_available
from sensicorpus.stages import STAGES, fingerprint, receipts
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import remove

# The authors' files are sentences, trees, labels and splits already.
_NOT_FOR_IMPORTED = ("extract", "clean", "segment", "filter", "parse", "silver", "split", "golden")


def exclusively(corpus: Corpus) -> AbstractContextManager[object]:
    corpus.processed.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(corpus.processed / ".lock").acquire(timeout=0)
    except Timeout:
        raise SensicorpusError(f"'{corpus.name}' is being built or published already. Wait for that to end.") from None


def run_stage(stage: str, corpus: Corpus) -> str:
    if stage in ("fingerprint", "download") and not corpus.source.imported:
        check_available(corpus.params.parse.model)  # before hours of downloading, not after
    with exclusively(corpus):
        for leftover in [*corpus.processed.glob(".*.tmp"), *corpus.processed.glob("stages/.*.tmp")]:
            remove(leftover)  # from a build that was killed
        if stage == "fingerprint":
            return fingerprint.run(corpus)
        if before := _stage_before(stage):
            receipts.require_in_step(corpus, before)
        began_with = fingerprint.fingerprint(stage, corpus)
        corpus.inputs.clear()
        corpus.outputs.clear()
        if corpus.source.imported and stage in _NOT_FOR_IMPORTED:
            result = _pass_over(stage, corpus)
        else:
            result = import_module(f"sensicorpus.stages.{stage}").run(corpus)
        receipts.write(stage, corpus, began_with)
        return result


def _stage_before(stage: str) -> str | None:
    needed = [name for name in list(STAGES)[: list(STAGES).index(stage)] if name != "benchmark"]
    return needed[-1] if needed else None


def _pass_over(stage: str, corpus: Corpus) -> str:
    for table in tables.written_by(stage):
        with corpus.writer(table):
            pass
    if stage in ("silver", "golden"):
        corpus.write_facts(stage, {})
    return "nothing to do for imported trees"
