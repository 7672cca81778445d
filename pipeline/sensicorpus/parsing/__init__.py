"""Constituency parsing: one engine for the `compact` model and for benepar's checkpoints."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensicorpus.parsing.parser import Parser

__all__ = ["Parser"]


def __getattr__(name: str) -> Any:
    # The parser needs the [build] extra, and `trees` does not.
    if name == "Parser":
        from sensicorpus.parsing.parser import Parser

        return Parser
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
