"""From a document's text to clean sentences."""

from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.sentences import split_sentences

__all__ = ["find_boilerplate", "split_sentences"]
