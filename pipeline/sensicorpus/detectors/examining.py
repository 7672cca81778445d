"""What a scan says of each document. The command and the page both come through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from sensicorpus.detectors.base import Detector
from sensicorpus.detectors.reading import PROSE, Read
from sensicorpus.detectors.scanning import COLUMNS, masked_rows, score
from sensicorpus.detectors.screening.finder import Answer, Batch, Finder
from sensicorpus.detectors.screening.promise import Promise
from sensicorpus.text.personal.policy import Policy


class Choice(NamedTuple):
    """How one type is sought."""

    detector: Finder | Detector
    promise: Promise


@dataclass(frozen=True)
class Finding:
    probability: float
    threshold: float
    flagged: bool
    passages: list[tuple[int, int, float]]  # the flagged sentences
    promise: str
    chances: Sequence[float] = ()  # of every sentence


@dataclass(frozen=True)
class Examined:
    name: str
    text: str
    problems: list[str]
    findings: dict[str, Finding]
    read: Read = field(repr=False)

    @property
    def flagged(self) -> dict[str, Finding]:
        return {type: finding for type, finding in self.findings.items() if finding.flagged}


def examine(
    documents: Sequence[Read], choices: Mapping[str, Choice], policy: Policy, whole: bool, embeddings: Path | None
) -> list[Examined]:
    """With `whole`, the finders learnt from whole documents as they are written, and otherwise from a release."""
    readable = [document for document in documents if document.passages]
    answers = _answers(readable, choices, policy, whole, embeddings) if readable else {}
    examined, number = [], 0
    for document in documents:
        findings = {}
        for type, (_, (threshold, words)) in choices.items():
            chance, chances, marked = (
                answers[type][number] if document.passages else Answer(0, np.zeros(0), np.zeros(0))
            )
            flagged = bool(document.passages) and chance >= threshold
            passages = [
                (document.passages[at]["start"], document.passages[at]["end"], float(chances[at]))
                for at in np.flatnonzero(marked * flagged)
            ]
            findings[type] = Finding(float(chance), threshold, flagged, passages, words, chances.tolist())
        number += bool(document.passages)
        examined.append(Examined(document.name, document.text, document.problems(), findings, document))
    return examined


def as_rows(documents: Sequence[Read]) -> pd.DataFrame:
    rows = [passage | {"doc_id": number} for number, own in enumerate(documents) for passage in own.passages]
    return pd.DataFrame(rows, columns=COLUMNS).assign(in_context=lambda rows: rows["part"] == PROSE)


def _answers(
    documents: Sequence[Read], choices: Mapping[str, Choice], policy: Policy, whole: bool, embeddings: Path | None
) -> dict[str, list[Answer]]:
    rows, cuts = as_rows(documents), np.cumsum([len(document.passages) for document in documents])[:-1]
    finders = {type: choice.detector for type, choice in choices.items() if isinstance(choice.detector, Finder)}
    others = {type: choice.detector for type, choice in choices.items() if not isinstance(choice.detector, Finder)}
    answers = {
        type: [Answer(own.max(), own, own >= choices[type].promise.threshold) for own in np.split(chances, cuts)]
        for type, chances in score(rows, others, policy).items()
    }
    if finders:
        seen = rows["original"] if whole else masked_rows(rows, policy, policy.kinds, embeddings)["text"]
        sentences, is_prose = (
            [own.tolist() for own in np.split(each.to_numpy(), cuts)] for each in (seen, rows["in_context"])
        )
        texts = [
            document.text if whole else " ".join(text for text, kept in zip(own, flags, strict=True) if kept)
            for document, own, flags in zip(documents, sentences, is_prose, strict=True)
        ]
        batch = Batch(texts, sentences, is_prose, embeddings)
        answers |= {type: finder.answers(batch, choices[type].promise.threshold) for type, finder in finders.items()}
    return answers
