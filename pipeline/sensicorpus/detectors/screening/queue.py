"""What a reviewer is shown: the order of the documents, the reasons, and what is still unread."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from sensicorpus.detectors import ranking
from sensicorpus.detectors.screening import stopping
from sensicorpus.detectors.screening.finder import Batch, locate
from sensicorpus.detectors.screening.learning import Learnt
from sensicorpus.detectors.screening.screen import Design, scores_of
from sensicorpus.support.errors import SensicorpusError

ORDERS = ("likeliest", "doubtful")
SUGGESTED = 0.35  # a type this likely is ticked beforehand: a miss costs more than a false alarm
RANDOM_ONE_IN = 10
LIKELY = 0.5  # no review may stop while such a document is unread, since the rule takes the likeliest as read


@dataclass(frozen=True)
class Pile:
    """The documents that have text."""

    doc_ids: list[str]
    design: Design
    sentences: list[list[str]]
    offsets: list[np.ndarray]
    drawn: np.ndarray  # all of them, in the fixed order of the random sample
    embeddings: Path | None

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {doc_id: number for number, doc_id in enumerate(self.doc_ids)}


class Ranking:
    def __init__(
        self, pile: Pile, learnt: dict[str, Learnt], labels: np.ndarray, reviewed: Sequence[str], recall: float
    ) -> None:
        """`labels` has a row for each document and a column for each type, with NaN where it is not judged."""
        self._pile, self._learnt, self._labels = pile, learnt, labels
        self.thresholds = dict.fromkeys(learnt, SUGGESTED)
        self._chances = np.stack([own.chances for own in learnt.values()], 1)
        read = np.array([pile.numbers[doc_id] for doc_id in reviewed if doc_id in pile.numbers], int)
        unjudged = np.where(np.isnan(labels), self._chances, np.nan)
        flagged, waiting = self._chances >= SUGGESTED, np.flatnonzero(np.isnan(labels).any(1))
        expected = np.nansum([unjudged * flagged, (1 - unjudged) * flagged, unjudged * ~flagged], axis=1)
        worth = {
            "likeliest": np.nansum(unjudged, 1),
            "doubtful": ranking.utility(unjudged, flagged, ranking.gains(expected)),
        }
        draws = pile.drawn[np.isin(pile.drawn, waiting)].tolist()
        self._queues, self._draws = {}, {}
        for order, values in worth.items():
            ranked = waiting[np.argsort(-values[waiting], kind="stable")].tolist()
            queue, self._draws[order] = with_draws(ranked, draws, len(read))
            self._queues[order] = [pile.doc_ids[number] for number in queue]
        self._estimates = {
            type: estimate(own, self._chances[:, at], read, pile.drawn, recall)
            for at, (type, own) in enumerate(zip(learnt, labels.T, strict=True))
        }

    def queue(self, order: str) -> list[str]:
        if order not in ORDERS:
            raise SensicorpusError(f"No order '{order}'. Choose from: {', '.join(ORDERS)}.")
        return list(self._queues[order])

    def probabilities(self, doc_id: str) -> dict[str, float]:
        number = self._pile.numbers.get(doc_id)
        return {} if number is None else dict(zip(self._learnt, self._chances[number].tolist(), strict=True))

    def why(self, doc_id: str, order: str) -> str:
        if (number := self._pile.numbers.get(doc_id)) is None:
            return "It gave no text, so it is not ranked."
        if number in self._draws[order]:
            return "It was drawn at random, to estimate how many sensitive documents are still unread."
        chances = np.where(
            np.isnan(self._labels[number]) | ~np.isnan(self._labels[number]).any(), self._chances[number], np.nan
        )
        at = np.nanargmax(chances if order == "likeliest" else -np.abs(chances - SUGGESTED))
        type, learnt = list(self._learnt.items())[at]
        if not learnt.is_calibrated:
            return (
                f"It is ranked mostly by how like the definition of {type} it reads, since there are few decisions yet."
            )
        reason = (
            "the likeliest come first" if order == "likeliest" else "those whose labels are most in doubt come first"
        )
        return f"Its chance of being {type} is {chances[at]:.0%}, and {reason}."

    def passages(self, doc_id: str, type: str) -> list[tuple[int, int, float]]:
        pile, number = self._pile, self._pile.numbers.get(doc_id)
        if number is None or not (sentences := pile.sentences[number]):
            return []
        definition, ridge, chances, _ = self._learnt[type]
        batch = Batch([], [sentences], [[True] * len(sentences)], pile.embeddings)
        score = partial(scores_of, space=pile.design.space, definition=definition, ridge=ridge)
        (answer,) = locate(batch, score, chances[[number]], np.ones(1, bool))
        marked = zip(pile.offsets[number][answer.marked].tolist(), answer.sentences[answer.marked], strict=True)
        return [(start, end, float(chance)) for (start, end), chance in marked]

    def estimates(self) -> dict[str, str]:
        return dict(self._estimates)


def with_draws(ranked: list[int], draws: list[int], read: int) -> tuple[list[int], set[int]]:
    """The same documents, with every so many taken from `draws`, and which those are. `read` keeps the beat."""
    queue: dict[int, bool] = {}
    sources = iter(ranked), iter(draws)
    for place in range(read + 1, read + len(ranked) + 1):
        is_drawn = place % RANDOM_ONE_IN == 0
        queue[next(number for number in sources[is_drawn] if number not in queue)] = is_drawn
    return list(queue), {number for number, is_drawn in queue.items() if is_drawn}


def may_stop(decisions: Sequence[int], unread_chances: np.ndarray, recall: float) -> bool:
    if unread_chances.max(initial=0) >= LIKELY:
        return False
    return stopping.chance_of_falling_short(decisions, len(unread_chances), recall) < stopping.DOUBT


def estimate(labels: np.ndarray, chances: np.ndarray, read: np.ndarray, drawn: np.ndarray, recall: float) -> str:
    """For one type. The pool is what was reviewed and what is still unread, without what came with labels."""
    is_unread, read = np.isnan(labels), read[~np.isnan(labels[read])]
    if not (unread := int(is_unread.sum())):
        return "Every document that has text is judged."
    decisions, pool = labels[read].astype(int).tolist(), drawn[is_unread[drawn] | np.isin(drawn, read)]
    sample = labels[pool[: is_unread[pool].argmax()]].astype(int).tolist()
    if len(sample) < stopping.FEWEST_SAMPLED:
        left = f"An estimate needs {stopping.FEWEST_SAMPLED} random draws, and {len(sample)} are read."
    else:
        about, low, high = stopping.still_unread(sample, sum(decisions), len(pool), unread)
        left = f"About {about:,} of the {unread:,} unread are sensitive (95% interval {low:,} to {high:,})."
    if may_stop(decisions, chances[is_unread], recall):
        return (
            f"{left} You may stop: with {sum(decisions):,} found, recall is at least {recall:.0%}, with 95% confidence."
        )
    return f"{left} With {sum(decisions):,} found, the rule for stopping at {recall:.0%} recall is not yet met."
