"""Sentence-level corpora of sensitive information. `load` and `trees` read a release."""

from sensicorpus.reader import contents, corpora, load, trees
from sensicorpus.support.errors import SensicorpusError

__all__ = ["SensicorpusError", "contents", "corpora", "load", "trees"]
__version__ = "0.3.0"
