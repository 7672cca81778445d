"""Arrow for stages that need no pandas."""

import sys
from importlib.abc import MetaPathFinder

import pyarrow as pa


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def skip_pandas() -> None:
    """Arrow imports pandas for the first list that it gets, to see whether that is a Series, and only tries once.

    The import takes longer than a small corpus does. Arrow still imports pandas when a data frame is asked for.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)
