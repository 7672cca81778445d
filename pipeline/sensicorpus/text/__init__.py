"""From a document's text to clean sentences."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensicorpus.text.boilerplate import find_boilerplate
    from sensicorpus.text.masking import find_personal
    from sensicorpus.text.splitting import split_sentences

__all__ = ["find_boilerplate", "find_personal", "split_sentences"]
_MODULES = {"find_boilerplate": "boilerplate", "find_personal": "masking", "split_sentences": "splitting"}


def __getattr__(name: str) -> Any:
    """On use, because `find_personal` needs the [build] extra and the rest does not."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
