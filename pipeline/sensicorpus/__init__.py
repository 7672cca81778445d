"""Sentence-level corpora of sensitive information. `load` and `trees` read a release."""

from sensicorpus.errors import SensicorpusError
from sensicorpus.reader import contents, corpora, load, trees

__all__ = ["SensicorpusError", "contents", "corpora", "load", "trees"]
__version__ = "0.3.0"
