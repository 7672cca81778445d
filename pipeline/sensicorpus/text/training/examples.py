"""From labelled documents to the lines and sentences that the model will meet in them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sensicorpus.text.boilerplate.learned import free_lines
from sensicorpus.text.boilerplate.structure import ruled_lines
from sensicorpus.text.lexicon import has_clause, word_set
from sensicorpus.text.prose.features import BASE_VERB, FINITE_VERB, NOUN, Place, lexicon_row
from sensicorpus.text.prose.kinds import FRAGMENT, KINDS, PROSE
from sensicorpus.text.quality import SHORT, is_short, word_count
from sensicorpus.text.sentences import segment
from sensicorpus.text.spans import Span

UNKNOWN = -1
# A label for what nobody has judged because it is short, and one for a statement that is known to be one.
SHORT_TEXT, STATEMENT = "short", "statement"

_LABELS = [*KINDS, SHORT_TEXT, STATEMENT]
# These may hold a sentence, such as a comment in code, that only its place tells from prose.
_HOLD_SENTENCES = word_set("code markup log table signature label court_caption")
_COURTESIES = word_set("thanks thank regards hi hello dear sincerely cheers wishes congratulations")
_CONTRACTIONS = ("n't", "'re", "'ll", "'ve", "'m", "it's", "that's", "he's", "here's", "let's", "what's")
_MOST_OF_IT = 0.8
_WORDY = 0.6  # the share of plain words from which a text reads like a sentence


class Labelled(NamedTuple):
    text: str
    spans: list[Span]


class Example(NamedTuple):
    text: str
    place: Place
    kind: int


def examples(document: Labelled, lexicon: np.ndarray) -> tuple[list[Example], list[Example]]:
    """The lines that the rules leave, in order, and the sentences whose kind is known."""
    labels = np.full(len(document.text), len(_LABELS), np.int8)
    for start, end, label in document.spans:
        labels[start:end] = _LABELS.index(label)

    def label_of(start: int, end: int) -> str:
        counts = np.bincount(labels[start:end], minlength=len(_LABELS) + 1)
        return [*_LABELS, ""][counts.argmax()] if counts.max() >= _MOST_OF_IT * (end - start) else ""

    def sentences() -> Iterator[Example]:
        for sentence in segment(document.text, lines.spans(), mask=False):
            text, label = sentence.original, label_of(sentence.start, sentence.end)
            if label in (PROSE, SHORT_TEXT) and is_short(text):
                label = _short_kind(text, lexicon)
            if text and not (label in _HOLD_SENTENCES and _reads_like_prose(text)) and _number(label) != UNKNOWN:
                yield Example(text, Place(sentence.role), _number(label))

    lines, found = ruled_lines(document.text, {}), []
    for index, place in zip(*free_lines(lines), strict=True):
        line, start = lines.free[index], lines.starts[index]
        label = label_of(start, start + len(line))
        found.append(Example(line, place, _number(_short_kind(line, lexicon) if label == SHORT_TEXT else label)))
    return found, list(sentences())


def _number(label: str) -> int:
    label = PROSE if label == STATEMENT else label
    return _LABELS.index(label) if label in KINDS else UNKNOWN


def _reads_like_prose(text: str) -> bool:
    words = [word.strip(".,?!") for word in text.split()]
    plain = sum(word.isalpha() and word.islower() for word in words)
    return plain >= _WORDY * len(words) or (has_clause(words) and plain >= SHORT)


def _short_kind(text: str, lexicon: np.ndarray) -> str:
    """Only the clear cases: a closed clause is a statement, and what has no verb is a fragment."""
    words = text.split()
    parts = [lexicon[lexicon_row(word)] for word in words]
    if word_count(words) < 2 or not _COURTESIES.isdisjoint(word.lower().strip(".,!") for word in words):
        return FRAGMENT
    has_verb = has_clause(word.strip(".,?!") for word in words) or any(
        word.islower() and part & FINITE_VERB and not part & NOUN for word, part in zip(words, parts, strict=True)
    )
    if has_verb or any(word.lower().replace("’", "'").endswith(_CONTRACTIONS) for word in words):
        return PROSE if text[-1] in ".?!" and text[0].isupper() else ""
    is_title = not any(word.islower() for word in words) and text[-1] not in ".?!"
    return FRAGMENT if is_title or not any(part & (FINITE_VERB | BASE_VERB) for part in parts) else ""
