"""For one type: which documents, and where in them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensicorpus.detectors.embedding.encoder import encoder
from sensicorpus.detectors.screening.features import Counted, count_documents, count_sentences, opening
from sensicorpus.detectors.screening.promise import FEWEST_GROUPS, Promise, promise
from sensicorpus.detectors.screening.screen import Screen

SHORTLIST = 5  # sentences of a flagged document that MiniLM reads besides its opening, chosen by their words
MOST_MARKED, MARKED_SHARE = 5, 0.2  # of a document's sentences, where no label says which of them are sensitive
TELLING = 0.5  # a sentence this likely speaks for its document


class Answer(NamedTuple):
    probability: float
    sentences: np.ndarray  # the probability of each
    marked: np.ndarray  # those to flag, if the document is flagged


@dataclass
class Batch:
    """Documents to be judged. What is counted here serves every type."""

    texts: Sequence[str]
    sentences: Sequence[Sequence[str]]
    is_prose: Sequence[Sequence[bool]]
    embeddings: Path | None

    @cached_property
    def documents(self) -> Counted:
        return count_documents(self.texts, self._prose, self.embeddings)

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self.sentences)])

    @cached_property
    def words(self) -> Counted:
        return count_sentences(self._all)

    def with_vectors(self, rows: np.ndarray) -> Counted:
        vectors = encoder(self.embeddings).vectors([self._all[row] for row in rows])
        return Counted(self.words.counts[rows], list(vectors[:, None]))

    def opening(self, document: int) -> list[int]:
        chosen = set(opening(self._prose[document]))
        return [at for at, sentence in enumerate(self.sentences[document]) if sentence in chosen]

    @cached_property
    def _all(self) -> list[str]:
        return [sentence for own in self.sentences for sentence in own]

    @cached_property
    def _prose(self) -> list[list[str]]:
        pairs = zip(self.sentences, self.is_prose, strict=True)
        return [[sentence for sentence, kept in zip(own, flags, strict=True) if kept] for own, flags in pairs]


@dataclass(frozen=True)
class Finder:
    """Either may be missing: sentences where no one has marked any, and documents where all have one label."""

    documents: Screen | None
    sentences: Screen | None

    def promise(self, recall: float, threshold: float | None = None) -> Promise:
        screen = self.documents or self.sentences
        assert screen
        chances, labels, groups = (screen.state[name] for name in ("held_out", "labels", "groups"))
        if not self.documents:  # a group is as sensitive as its likeliest sentence
            by_group = np.zeros((2, groups.max() + 1))
            for totals, values in zip(by_group, (chances, labels), strict=True):
                np.maximum.at(totals, groups, values)
            (chances, labels), groups = by_group, np.arange(groups.max() + 1)
        return promise(chances, labels, groups, recall, threshold)

    def answers(self, batch: Batch, threshold: float) -> list[Answer]:
        """Every document must have a sentence."""
        chances = self.documents.chances(self.documents.scores(batch.documents)) if self.documents else None
        if not self.sentences:
            assert self.documents and chances is not None
            return locate(batch, self.documents.scores, chances, chances >= threshold)
        each = self.sentences.chances(self.sentences.scores(batch.with_vectors(np.arange(batch.bounds[-1]))))
        # A few marks show where to look, but are too little to overrule what the documents' labels taught.
        labels, groups = (self.sentences.state[name] for name in ("labels", "groups"))
        telling = TELLING if len(set(groups[labels == 1].tolist())) >= FEWEST_GROUPS else math.inf
        answers = []
        for number, own in enumerate(np.split(each, batch.bounds[1:-1])):
            # With no detector of documents, nothing else would read the boilerplate.
            candidates = _candidates(batch.is_prose[number]) | (chances is None)
            best = own[candidates].max()
            chance = best if chances is None else max(chances[number], best * (best >= telling))
            answers.append(Answer(float(chance), own, candidates & (own >= min(self.sentences.threshold, best))))
        return answers


def _candidates(is_prose: Sequence[bool]) -> np.ndarray:
    """Stamps and headers may tell that a document is sensitive, but they are not what is."""
    return np.array(is_prose) | (not any(is_prose))


def locate(
    batch: Batch, score: Callable[[Counted], np.ndarray], chances: np.ndarray, wanted: np.ndarray
) -> list[Answer]:
    """Without labels on sentences, each is scored as if it were a document. The best gets its document's chance."""
    scores, closer = score(batch.words), []
    for number in np.flatnonzero(wanted).tolist():
        first, end = batch.bounds[number : number + 2]
        shortlist = np.argsort(-scores[first:end], kind="stable")[:SHORTLIST]
        closer.append(first + np.unique([*shortlist, *batch.opening(number)]))
    if closer:
        rows = np.concatenate(closer)
        scores[rows] = score(batch.with_vectors(rows))
    answers = []
    for chance, own, is_prose in zip(chances, np.split(scores, batch.bounds[1:-1]), batch.is_prose, strict=True):
        candidates = np.flatnonzero(_candidates(is_prose))
        best = candidates[np.argsort(-own[candidates], kind="stable")]
        shares = np.exp(np.minimum(own - own[best[0]], 0) / (own.std() or 1))
        marked = np.isin(np.arange(len(own)), best[: min(MOST_MARKED, math.ceil(MARKED_SHARE * len(best)))])
        answers.append(Answer(float(chance), chance * shares, marked))
    return answers
