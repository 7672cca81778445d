"""Treebank tokens that spell out the sentence: joined, they are its text without the spaces."""

import re
from functools import lru_cache

from sensicorpus.text.masking import PLACEHOLDERS
from sensicorpus.text.nltk_parts import NLTKWordTokenizer

_TREEBANK = NLTKWordTokenizer()
_KEPT_WHOLE = re.compile(
    "(" + "|".join(map(re.escape, PLACEHOLDERS.values())) + r"""|(?:https?://|www\.)[^<>"\[\]()]{0,500}[\w/]|[—…]"""
    r"|\b[A-Z]{1,3}&[A-Z]{1,3}\b)"
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_CLOSERS = frozenset("\"'”’)]}")
# No word is this long, and some of NLTK's patterns are quadratic.
_LONGEST_WORD = 500


def tokenize(sentence: str) -> list[str]:
    """The rules only look within a word and at whether it is the last, so each word is split once and remembered."""
    words = sentence.split()
    last = len(words) - 1
    while last > 0 and _CLOSERS.issuperset(words[last]):
        last -= 1
    tokens: list[str] = []
    for word in words[:last]:
        tokens += _split_word(word)
    for word in words[last:]:
        tokens += _split_word(word, True)
    return tokens


@lru_cache(maxsize=200_000)
def _split_word(word: str, is_last: bool = False) -> tuple[str, ...]:
    # Words of letters alone stay whole, but for "cannot", "gonna" and their like, which have five or six.
    if len(word) > _LONGEST_WORD or (word.isalnum() and len(word) not in (5, 6)):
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
    straight = word.translate(_STRAIGHT_QUOTES)
    # Only a full stop at the very end is split off, so a word in mid-sentence gets a dummy after it.
    tokens = _TREEBANK.tokenize(straight) if is_last else _TREEBANK.tokenize(f"{straight} x")[:-1]
    originals, position = [], 0
    for token in tokens:
        length = 1 if token in ("``", "''") and straight.startswith('"', position) else len(token)
        originals.append(word[position : position + length])
        position += length
    return originals if position == len(word) and all(originals) else [word]
