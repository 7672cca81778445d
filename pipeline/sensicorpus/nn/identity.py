"""Names for caches that change whenever the code that fills them does."""

import hashlib
from importlib.metadata import version
from pathlib import Path

from sensicorpus.support.files import file_hash

_LIBRARIES = ("numba", "numpy", "tokenizers")


def code_digest(*paths: Path) -> str:
    """Of these files, of the modules in these folders, and of the encoder with its libraries. Training has no part."""
    files = []
    for path in (Path(__file__).parent, *paths):
        modules = (module for module in path.rglob("*.py") if "training" not in module.relative_to(path).parts)
        files += sorted(modules) if path.is_dir() else [path]
    return hashlib.sha256(" ".join([*map(file_hash, files), *map(version, _LIBRARIES)]).encode()).hexdigest()[:16]
