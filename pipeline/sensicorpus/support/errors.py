"""The one exception that users are meant to read."""

from collections.abc import Iterable
from importlib.util import find_spec


class SensicorpusError(Exception):
    """A problem that the user can mend. Commands print its message, with no traceback."""


def require_extra(extra: str, *modules: str, purpose: str, otherwise: str = "") -> None:
    """Stop before any work is done if an optional part of the install is missing."""
    if not all(find_spec(module) for module in modules):
        install = f'run pip install ".[{extra}]" in a clone of sensicorpus'
        raise SensicorpusError(
            f"{purpose} needs the [{extra}] extra: {install}{f', or {otherwise}' if otherwise else ''}."
        )


def require_detectors() -> None:
    require_extra("detectors", "dvc", "simplemma", "sklearn", "torch", purpose="Using detectors")


def listing(names: Iterable[object], most: int = 20) -> str:
    """Names for a message, cut off where a reader would stop reading."""
    names = [str(name) for name in names]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(names[:most]) or "none") + more
