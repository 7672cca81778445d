"""Spare the text stages the costs of starting up, which are most of a small corpus's time."""

import atexit
import gc
import sys
from importlib.abc import MetaPathFinder

import pyarrow as pa

from sensicorpus import tables
from sensicorpus.project import Corpus

# Compressed. One core is through with this much text before a second process has started.
_FEW_BYTES = 500_000

# Otherwise Python searches all of its objects for cycles, only to exit.
atexit.register(gc.freeze)


def text_workers(corpus: Corpus) -> int | None:
    """As many as the params ask for, or else one for little text and all cores for more."""
    is_little = corpus.built(tables.DOCUMENTS.file, tables.DOCUMENTS.stage).stat().st_size < _FEW_BYTES
    return corpus.params.workers or (1 if is_little else None)


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def skip_pandas() -> None:
    """Arrow imports pandas for the first list that it gets, to see whether that is a Series, and only tries once.

    Arrow still imports pandas when a data frame is asked for.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)
