"""Treebank tokens that spell out the sentence: joined, they are its text without the spaces."""

import re
import string
from functools import lru_cache
from itertools import chain, pairwise

from sensicorpus.text.masking import PLACEHOLDERS
from sensicorpus.text.nltk_parts import NLTKWordTokenizer

_TREEBANK = NLTKWordTokenizer()
_KEPT_WHOLE = re.compile(
    "(" + "|".join(map(re.escape, PLACEHOLDERS.values())) + r"""|(?:https?://|www\.)[^<>"\[\]()]{0,500}[\w/]|[—…]"""
    r"|\b[A-Z]{1,3}&[A-Z]{1,3}\b)"
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_SHAPES = str.maketrans(string.ascii_letters + string.digits, "x" * 52 + "0" * 10)
_CONTRACTION = re.compile(r"cannot|gimme|gonna|gotta|lemme|wanna|more'n|[nd]?'", re.IGNORECASE)
_CLOSERS = frozenset("\"'”’)]}")
# No word is this long, and some of NLTK's patterns are quadratic.
_LONGEST_WORD = 500


def tokenize(sentence: str) -> list[str]:
    """The rules only look within a word and at whether it is the last, so each word is split once and remembered."""
    words = sentence.split()
    last = len(words) - 1
    while last > 0 and _CLOSERS.issuperset(words[last]):
        last -= 1
    tokens = list(chain.from_iterable(map(_split_word, words[:last])))
    for word in words[last:]:
        tokens += _split_word(word, True)
    return tokens


@lru_cache(maxsize=200_000)
def _split_word(word: str, is_last: bool = False) -> tuple[str, ...]:
    if len(word) > _LONGEST_WORD or (word.isalnum() and not _CONTRACTION.match(word)):
        return (word,)
    parts = _KEPT_WHOLE.split(word)
    tokens = []
    for index, part in enumerate(parts):
        if index % 2:
            tokens.append(part)
        elif part:
            tokens += _treebank_tokens(part, is_last and index == len(parts) - 1)
    return tuple(tokens)


def _treebank_tokens(word: str, is_last: bool) -> list[str]:
    shape = word.translate(_STRAIGHT_QUOTES)
    # Only in contractions do the rules care which letters stand there, so other words share the work by their shape.
    if contraction := _CONTRACTION.search(shape):
        shape = shape[: contraction.start()].translate(_SHAPES) + shape[contraction.start() :]
    else:
        shape = shape.translate(_SHAPES)
    return [word[start:end] for start, end in pairwise(_cuts(shape, is_last))]


@lru_cache(maxsize=50_000)
def _cuts(shape: str, is_last: bool) -> tuple[int, ...]:
    """The offsets between tokens, from 0 to the length."""
    # Only a full stop at the very end is split off, so a word in mid-sentence gets a dummy after it.
    tokens = _TREEBANK.tokenize(shape) if is_last else _TREEBANK.tokenize(f"{shape} x")[:-1]
    cuts = [0]
    for token in tokens:
        cuts.append(cuts[-1] + (1 if token in ("``", "''") and shape.startswith('"', cuts[-1]) else len(token)))
    return tuple(cuts) if cuts[-1] == len(shape) else (0, len(shape))
