"""Trees as labelled spans, the form in which they are learnt and scored."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from sensicorpus.core.trees import read_trees, unescape

CHAIN = "::"  # joins the labels of nodes over the same words, from the top, as benepar does: S::VP
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=].*")
_ROOTS = {"", "ROOT", "TOP"}
_UNSCORED_TAGS = {",", ":", ".", "``", "''", "-NONE-"}


class Bracketing(NamedTuple):
    words: list[str]
    tags: list[str]
    spans: list[tuple[int, int, str]]  # start, end and label; a parent comes after its children


def read_bracketings(text: str) -> Iterator[Bracketing]:
    """Every Penn tree in `text`, with neither its root nor function tags."""
    tree = Bracketing([], [], [])

    def leaf(tag: str, written: str) -> int:
        """A node stands for the place of its first word."""
        tree.tags.append(tag if tag.startswith("-") else _FUNCTION_TAGS.sub("", tag))
        tree.words.append(unescape(written.strip()))
        return len(tree.words) - 1

    def branch(label: str, starts: list[int]) -> int:
        if (label := _FUNCTION_TAGS.sub("", label)) not in _ROOTS:
            tree.spans.append((starts[0], len(tree.words), label))
        return starts[0]

    for _ in read_trees(text, leaf, branch):
        yield tree
        tree = Bracketing([], [], [])


def keep_words(tree: Bracketing, keep: Sequence[bool]) -> Bracketing:
    """The tree over the kept words alone. Spans that come out empty go."""
    moved = [0, *accumulate(map(int, keep))]
    return Bracketing(
        [word for word, kept in zip(tree.words, keep, strict=True) if kept],
        [tag for tag, kept in zip(tree.tags, keep, strict=True) if kept],
        [(moved[start], moved[end], label) for start, end, label in tree.spans if moved[start] < moved[end]],
    )


def bracket_f1(references: Iterable[Bracketing], trees: Iterable[str]) -> float:
    """Labelled-bracket F1 out of 100, as EVALB counts it: no punctuation, root or NML, and PRT equals ADVP."""
    matched = total = 0
    for reference, tree in zip(references, trees, strict=True):
        guess = next(read_bracketings(tree), reference._replace(spans=[]))  # a drop finds no bracket
        scored = [tag not in _UNSCORED_TAGS for tag in reference.tags]
        wanted, given = _scored_spans(reference, scored), _scored_spans(guess, scored)
        matched += (wanted & given).total()
        total += wanted.total() + given.total()
    return 200 * matched / total if total else 100.0


def _scored_spans(tree: Bracketing, scored: Sequence[bool]) -> Counter[tuple[int, int, str]]:
    spans = keep_words(tree, scored).spans
    return Counter((start, end, "ADVP" if label == "PRT" else label) for start, end, label in spans if label != "NML")
