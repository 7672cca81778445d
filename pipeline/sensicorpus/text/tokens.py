"""Treebank tokens that spell out the sentence: joined, they are its text without the spaces."""

import re
import string
from functools import lru_cache
from itertools import accumulate, pairwise

from nltk.tokenize import NLTKWordTokenizer

from sensicorpus.text.personal import PLACEHOLDERS

_TREEBANK = NLTKWordTokenizer()
_KEPT_WHOLE = re.compile(
    "(" + "|".join(map(re.escape, PLACEHOLDERS.values())) + r"""|(?:https?://|www\.)[^<>"\[\]()]{0,500}[\w/]|[—…]"""
    r"|\b[A-Z]{1,3}&[A-Z]{1,3}\b)"
)
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_PIECE = re.compile(r"[A-Za-z]+|[0-9]+|.")
_SHAPES = dict.fromkeys(string.ascii_letters, "x") | dict.fromkeys(string.digits, "0")
_FUSED_WORDS = ("cannot", "gimme", "gonna", "gotta", "lemme", "wanna")
_CONTRACTION = re.compile("|".join(_FUSED_WORDS) + "|more'n|[nd]?'", re.IGNORECASE)
_CLOSERS = frozenset("\"'”’)]}⁰¹²³⁴⁵⁶⁷⁸⁹")
_FOOTNOTE_MARK = re.compile("[⁰¹²³⁴-⁹]+")
# No word is this long, and some of NLTK's patterns are quadratic.
_LONGEST_WORD = 500


def tokenize(sentence: str) -> list[str]:
    return spaced_tokens(sentence).split()


def spaced_tokens(sentence: str) -> str:
    """The tokens with a space between each two, which is much quicker to make and to store than a list.

    The rules only look within a word and at whether it is the last, so each word is split once and remembered.
    """
    words = _FOOTNOTE_MARK.sub(r" \g<0> ", sentence).split()
    last = len(words) - 1
    while last > 0 and _CLOSERS.issuperset(words[last]):
        last -= 1
    lower = sentence.lower()
    if any(map(lower.__contains__, _FUSED_WORDS)):
        inner = list(map(_split_word, words[:last]))
    else:
        inner = [word if word.isalnum() else _split_word(word) for word in words[:last]]
    return " ".join(inner + [_split_word(word, True) for word in words[last:]])


@lru_cache(maxsize=50_000)
def _split_word(word: str, is_last: bool = False) -> str:
    if len(word) > _LONGEST_WORD or (word.isalnum() and not _CONTRACTION.match(word)):
        return word
    if word[-1] == ("." if is_last else ",") and word[:-1].isalnum() and not _CONTRACTION.match(word):
        return f"{word[:-1]} {word[-1]}"
    parts = _KEPT_WHOLE.split(word)
    tokens = []
    for index, part in enumerate(parts):
        if index % 2:
            tokens.append(part)
        elif part:
            tokens += _treebank_tokens(part, is_last and index == len(parts) - 1)
    return " ".join(tokens)


def _treebank_tokens(word: str, is_last: bool) -> list[str]:
    plain = word.translate(_STRAIGHT_QUOTES)
    # Only in contractions do the rules care which letters stand there, or how many. So other words share the work
    # by their shape, which has one character for each run of letters or digits.
    contraction = _CONTRACTION.search(plain)
    tail = plain[contraction.start() :] if contraction else ""
    pieces = _PIECE.findall(plain, 0, len(plain) - len(tail))
    shape = "".join([_SHAPES.get(piece[0], piece) for piece in pieces]) + tail
    offsets = [0, *accumulate(map(len, [*pieces, *tail]))]
    return [word[offsets[start] : offsets[end]] for start, end in pairwise(_cuts(shape, is_last))]


@lru_cache(maxsize=50_000)
def _cuts(shape: str, is_last: bool) -> tuple[int, ...]:
    """The offsets between tokens, from 0 to the length."""
    # Only a full stop at the very end is split off, so a word in mid-sentence gets a dummy after it.
    tokens = _TREEBANK.tokenize(shape) if is_last else _TREEBANK.tokenize(f"{shape} x")[:-1]
    cuts = [0]
    for token in tokens:
        cuts.append(cuts[-1] + (1 if token in ("``", "''") and shape.startswith('"', cuts[-1]) else len(token)))
    return tuple(cuts) if cuts[-1] == len(shape) else (0, len(shape))
