"""Find sentences that are nearly the same and lie in different splits, in time that grows linearly.

Min-hashes of each sentence's words bring likely pairs together, and each such pair is then compared exactly.
"""

import re
import zlib
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, get_index_dtype

from sensicorpus.core.numbering import among

FEWEST_WORDS = 8
NEIGHBOURS = 8  # that a sentence is compared with in one bucket, besides the bucket's first
_PAIRS_AT_ONCE = 200_000
_HASHED_AT_ONCE = 4096  # sentences, whose features then stay in the processor's cache
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Likeness:
    """Two sentences are twins if the Jaccard index of their features is at least `least`."""

    features: Callable[[list[str]], Iterable[str]]
    least: float
    hashes: int  # in one band
    bands: int


def _runs_of_letters(words: list[str]) -> Iterable[str]:
    letters = "".join(words)
    return (letters[at : at + 4] for at in range(len(letters) - 3))


# A pair at the threshold is missed once in 80,000 by words, and once in 500 by letters.
SAME_WORDS = Likeness(lambda words: words, 0.8, 7, 48)
SAME_BUT_FOR_OCR = Likeness(_runs_of_letters, 0.75, 6, 32)


class Twins:
    """Takes sentences one at a time, and keeps only hashes of them."""

    def __init__(self, likeness: Likeness = SAME_WORDS) -> None:
        self._likeness = likeness
        self._features, self._ends, self._is_long = array("I"), array("q", [0]), array("b")

    def add(self, text: str) -> None:
        words = _WORD.findall(text.casefold())
        if len(words) >= self._likeness.least * FEWEST_WORDS:
            self._features.extend(sorted({zlib.crc32(each.encode()) >> 1 for each in self._likeness.features(words)}))
        self._ends.append(len(self._features))
        self._is_long.append(len(words) >= FEWEST_WORDS)

    def pairs(self, splits: np.ndarray, seed: int = 0) -> np.ndarray:
        """The positions of twins in different splits, the earlier first. One of a pair has at least eight words."""
        hashed = np.frombuffer(self._features, np.uint32)
        starts = np.array(self._ends, get_index_dtype(maxval=len(hashed)))  # wider ones would have SciPy copy `hashed`
        return _pairs(hashed, starts, np.frombuffer(self._is_long, bool), splits, self._likeness, seed)


def twin_pairs(texts: Iterable[str], splits: np.ndarray, likeness: Likeness = SAME_WORDS) -> np.ndarray:
    twins = Twins(likeness)
    for text in texts:
        twins.add(text)
    return twins.pairs(splits)


def _pairs(
    hashed: np.ndarray, starts: np.ndarray, long: np.ndarray, splits: np.ndarray, likeness: Likeness, seed: int
) -> np.ndarray:
    sizes = np.diff(starts)
    if not len(rows := np.flatnonzero(sizes)):
        return np.empty((0, 2), int)
    sets = csr_array((np.ones(len(hashed), bool), hashed.view(np.int32), starts), shape=(len(sizes), 2**31 - 1))
    chance, found = np.random.default_rng(seed), [np.empty((0, 2), int)]
    for _ in range(likeness.bands):
        odds = chance.integers(2**31, size=likeness.hashes, dtype=np.uint32) * 2 + 1
        pairs = rows[_in_one_bucket(_buckets(hashed, starts, rows, odds), chance)]
        pairs = pairs[(splits[pairs[:, 0]] != splits[pairs[:, 1]]) & long[pairs].any(axis=1)]
        for first in range(0, len(pairs), _PAIRS_AT_ONCE):
            some = pairs[first : first + _PAIRS_AT_ONCE]
            shared = np.diff(sets[some[:, 0]].multiply(sets[some[:, 1]]).indptr)
            found.append(some[shared >= likeness.least * (sizes[some].sum(axis=1) - shared) - 1e-9])
        found = [np.unique(np.sort(np.concatenate(found), axis=1), axis=0)]
    return found[0]


def _buckets(hashed: np.ndarray, starts: np.ndarray, rows: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """For each of `rows`, its min-hashes under these multipliers, folded into one number."""
    buckets = np.zeros(len(rows), np.uint64)
    for first in range(0, len(rows), _HASHED_AT_ONCE):
        some, bucket = rows[first : first + _HASHED_AT_ONCE], buckets[first : first + _HASHED_AT_ONCE]
        features, begins = hashed[starts[some[0]] : starts[some[-1] + 1]], starts[some] - starts[some[0]]
        for odd in odds:
            bucket *= np.uint64(0x9E3779B97F4A7C15)
            bucket += np.minimum.reduceat(features * odd, begins)
    return buckets


def _in_one_bucket(bucket: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    order = _repeated(bucket)
    order = order[np.lexsort((chance.random(len(order)), bucket[order]))]
    _, begins, members = np.unique(bucket[order], return_index=True, return_counts=True)
    if not len(order):
        return np.empty((0, 2), int)
    firsts = np.repeat(np.minimum.reduceat(order, begins), members)
    pairs = [np.c_[firsts, order][np.repeat(members > NEIGHBOURS, members)]]
    for step in range(1, NEIGHBOURS + 1):
        pairs.append(np.c_[order[:-step], order[step:]][bucket[order[:-step]] == bucket[order[step:]]])
    return np.concatenate(pairs)


def _repeated(bucket: np.ndarray) -> np.ndarray:
    """The positions of the values that stand more than once."""
    ordered = np.sort(bucket)
    return np.flatnonzero(among(bucket, ordered[1:][ordered[1:] == ordered[:-1]]))


def to_leave_out(pairs: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """For each sentence, whether a twin of lower `rank` stays."""
    pairs = np.where((rank[pairs[:, 0]] < rank[pairs[:, 1]])[:, None], pairs, pairs[:, ::-1])
    left_out = np.zeros(len(rank), bool)
    for kept, other in pairs[np.argsort(rank[pairs[:, 1]], kind="stable")].tolist():
        left_out[other] |= not left_out[kept]
    return left_out
