"""What the model sees of a line or a sentence: its words, their forms and its place, hashed to a table's rows."""

import re
import string
import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple
from zlib import crc32

import numpy as np

from sensicorpus.text.lexicon import FUNCTION_WORDS

ROWS = 1 << 17
LEXICON_ROWS = 1 << 18
# The parts of speech, as bits of the lexicon.
NOUN, FINITE_VERB, BASE_VERB, PARTICIPLE, MODIFIER = 1, 2, 4, 8, 16
_FIGURE, _PLAIN_WORD, _PAST_TENSE = 1, 2, 3
_STEPS_OF_A_SHARE = 6
# The lines above and below that are seen together, near and far.
_NEAR, _FAR = 3, 12
SURROUNDINGS = 6
# Of a long text, only so many words at each end are seen. Of a long word, so many characters.
_WORDS_AT_AN_END = 40
_LONGEST_WORD = 60
_AFFIX = 3
_SHAPE_AT_AN_END = 4

_LETTERS = re.compile(r"[^\W\d_]+")
_PUNCTUATION = string.punctuation + "“”‘’…–—"
_PLAIN = str.maketrans("123456789’", "000000000'")
_CODES = struct.Struct("<8I")
_PRIME = np.uint32(0x9E3779B1)


class Features(NamedTuple):
    """`words` and `forms` have a row for each word, and the others one for each text."""

    words: np.ndarray
    forms: np.ndarray
    counts: np.ndarray  # of words
    facts: np.ndarray
    surroundings: np.ndarray  # the first and the end of each range of neighbours


class Place(NamedTuple):
    """Where a line stands. A sentence has only a role."""

    role: str = "line"
    paragraph: int = 0
    indent: int = 0
    is_quoted: bool = False
    # The reason of the nearest line that a rule has claimed, and how many free lines lie between.
    above: str = ""
    lines_above: int = 0
    below: str = ""
    lines_below: int = 0


def describe(texts: Sequence[str], places: Sequence[Place], lexicon: np.ndarray, are_lines: bool) -> Features:
    """Texts are not blank. `lexicon` has the parts of speech that a word can be, at the row of its hash."""
    split = list(map(_words, texts))
    counts = np.array(list(map(len, split)))
    codes = np.frombuffer(b"".join(map(_codes, chain.from_iterable(split))), "<u4").reshape(counts.sum(), -1)
    word, prefix, suffix, last_piece, shape, signs, function_word, style = codes.T
    parts = lexicon[word % LEXICON_ROWS]
    parts[(parts == 0) & (style == _PAST_TENSE)] = FINITE_VERB | PARTICIPLE
    kind = _mixed(_mixed(shape, function_word), parts)
    last = counts.cumsum() - 1
    first = last + 1 - counts

    def following(values: np.ndarray) -> np.ndarray:
        shifted = np.append(values[1:], values[:1])
        shifted[last] = 0
        return shifted

    def share(flags: np.ndarray) -> np.ndarray:
        return np.add.reduceat(flags, first, dtype=int) * _STEPS_OF_A_SHARE // counts

    verbs = np.add.reduceat((parts & (FINITE_VERB | NOUN)) == FINITE_VERB, first, dtype=int).clip(0, 2)
    plain, linking, figures = share(style >= _PLAIN_WORD), share(function_word != 0), share(style == _FIGURE)
    is_closed = np.array([text.rstrip("\"'”’)").endswith((".", "?", "!")) for text in texts])
    pairs = _mixed(kind, following(kind))
    roles, paragraphs, indents, quoted, above, lines_above, below, lines_below = zip(*places, strict=True)
    role, starts = _hashes(roles), np.diff(paragraphs, prepend=-1) != 0
    gaps = [text.count("\t") + text.count("   ") for text in texts]
    facts = [
        *(_mixed(plain, verbs), _mixed(linking, verbs), _mixed(figures, linking), _mixed(plain, is_closed)),
        *(_mixed(role, plain), _mixed(_scale(counts) // 2, verbs + 3 * is_closed)),
        *(word[first], word[last], pairs[first], kind[last], shape[first], shape[last]),
        *(_mixed(role, _scale(counts)), _mixed(role, shape[last]), _scale(list(map(len, texts))), _scale(gaps)),
        *(_scale(indents), np.array(quoted), (starts + 2 * np.append(starts[1:], True)) * are_lines),
        *(_mixed(_hashes(above), _scale(lines_above) // 2), _mixed(_hashes(below), _scale(lines_below) // 2)),
    ]
    return Features(
        _rows([word, _mixed(word, following(word)), prefix, suffix, last_piece], 0),
        _rows([shape, signs, kind, pairs, _mixed(kind, following(pairs))], 100),
        counts,
        _rows(facts, 200),
        _surroundings(starts) if are_lines else np.zeros((len(texts), SURROUNDINGS, 2), int),
    )


def lexicon_row(word: str) -> int:
    return _CODES.unpack(_codes(word))[0] % LEXICON_ROWS


def _words(text: str) -> list[str]:
    words = text.split() or [""]
    return words if len(words) <= 2 * _WORDS_AT_AN_END else words[:_WORDS_AT_AN_END] + words[-_WORDS_AT_AN_END:]


@lru_cache(maxsize=100_000)
def _codes(word: str) -> bytes:
    word = word if len(word) <= _LONGEST_WORD else word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
    core = word.strip(_PUNCTUATION).lower().translate(_PLAIN) or word
    shape = "".join(key for key, _ in groupby(map(_shape, word)))
    parts = (
        core,
        core[: _AFFIX + 1],
        core[-_AFFIX:],
        "".join(_LETTERS.findall(core)[-1:]),
        shape if len(shape) <= 2 * _SHAPE_AT_AN_END else f"{shape[:_SHAPE_AT_AN_END]}…{shape[-_SHAPE_AT_AN_END:]}",
        "".join(sorted(set(shape))),
        core if core in FUNCTION_WORDS else "",
    )
    plain = _PAST_TENSE if core.endswith("ed") else _PLAIN_WORD
    style = _FIGURE if "0" in shape else plain if core.isalpha() and word.islower() else 0
    return _CODES.pack(*(crc32(part.encode(errors="replace")) for part in parts), style)


@lru_cache(maxsize=10_000)
def _shape(character: str) -> str:
    if not character.isalnum():
        return character
    if character.isdigit():
        return "0"
    return (
        "字"
        if not character.islower() and not character.isupper()
        else "xXéÉ"[character.isupper() + 2 * (not character.isascii())]
    )


def _hashes(names: Sequence[str]) -> np.ndarray:
    known = {name: crc32(name.encode()) for name in set(names)}
    return np.array([known[name] for name in names], np.uint32)


def _scale(values: Sequence[int] | np.ndarray) -> np.ndarray:
    """Small numbers stay apart, and large ones share a step: about twice the binary logarithm."""
    return np.frexp(np.square(np.asarray(values, float) + 1))[1]


def _mixed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    mixed = first.astype(np.uint32) * _PRIME
    return (mixed ^ (mixed >> 15)) + second.astype(np.uint32)


def _rows(columns: list[np.ndarray], salt: int) -> np.ndarray:
    """Each column hashes in its own way, so that a word and the same letters as a suffix get different rows."""
    values = np.array(columns, np.uint32)
    salts = np.arange(salt, salt + len(columns), dtype=np.uint32)[:, None]
    return ((_mixed(values, salts) * _PRIME) >> (32 - ROWS.bit_length() + 1)).T


def _surroundings(starts: np.ndarray) -> np.ndarray:
    """The line above, the line below, a few above, a few below, many around, and the paragraph."""
    at, firsts = np.arange(len(starts)), np.append(np.flatnonzero(starts), len(starts))
    paragraph = starts.cumsum() - 1
    ranges = [
        *((at - 1, at), (at + 1, at + 2), (at - _NEAR, at), (at + 1, at + 1 + _NEAR), (at - _FAR, at + 1 + _FAR)),
        (firsts[paragraph], firsts[paragraph + 1]),
    ]
    return np.array(ranges).clip(0, len(starts)).transpose(2, 0, 1)
