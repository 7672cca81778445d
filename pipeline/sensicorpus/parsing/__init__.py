"""Constituency parsing: one engine for the `compact` model and for benepar's checkpoints."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensicorpus.parsing.engine import Parser

__all__ = ["Parser"]


def __getattr__(name: str) -> Any:
    # Lazy, so that the tree formats can be used with nothing but the standard library.
    if name == "Parser":
        from sensicorpus.parsing.engine import Parser

        return Parser
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
