"""Sentence-level corpora of sensitive information. `load` and `trees` read a release."""

from sensicorpus.reader import contents, corpora, load, trees
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.version import VERSION as __version__

__all__ = ["SensicorpusError", "__version__", "contents", "corpora", "load", "trees"]
