"""NLTK's Punkt and Treebank tokenizers, without the second or more that `import nltk` can take."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec


@contextmanager
def _bare_packages() -> Iterator[None]:
    """Skip the packages' __init__ files, which import all of NLTK, and SciPy and scikit-learn if they are there.

    Nothing stays in `sys.modules`, so a later `import nltk` gets the whole library.
    """
    if "nltk" in sys.modules or threading.current_thread() is not threading.main_thread():
        yield
        return
    try:
        for name in ("nltk", "nltk.tokenize"):
            if spec := find_spec(name):
                sys.modules[name] = module_from_spec(spec)
        yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "nltk"]:
            del sys.modules[name]


with _bare_packages():
    from nltk.tokenize.destructive import NLTKWordTokenizer
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

__all__ = ["NLTKWordTokenizer", "PunktParameters", "PunktSentenceTokenizer"]
