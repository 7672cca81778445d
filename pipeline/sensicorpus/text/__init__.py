"""From a file's bytes to clean sentences. Importing this package loads nothing heavy."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sensicorpus.text.boilerplate import find_boilerplate
    from sensicorpus.text.sentences import split_sentences

__all__ = ["find_boilerplate", "split_sentences"]


def __getattr__(name: str) -> Any:
    if name == "find_boilerplate":
        from sensicorpus.text.boilerplate import find_boilerplate

        return find_boilerplate
    if name == "split_sentences":
        from sensicorpus.text.sentences import split_sentences

        return split_sentences
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
