"""Score every sentence of a new text. Nothing is filtered out, since a leak can be short or stand in a signature."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from sensicorpus.detectors.base import Detector
from sensicorpus.formats.documents import NOTHING_TO_READ, Document
from sensicorpus.parsing.parser import Parser
from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.reasons import SUBJECT_LABEL
from sensicorpus.text.sentences import segment

PROSE = "prose"


def passages(text: str, mask: bool) -> list[dict[str, Any]]:
    """The sentences as the pipeline finds them, and those within boilerplate, whose `part` is its reason."""
    boilerplate = find_boilerplate(text)
    found = [sentence._asdict() | {"part": PROSE} for sentence in segment(text, boilerplate, mask)]
    for start, end, reason in boilerplate:
        if reason != SUBJECT_LABEL and any(map(str.isalnum, text[start:end])):
            for sentence in segment(text[start:end], [], mask):
                found.append(
                    sentence._asdict() | {"part": reason, "start": start + sentence.start, "end": start + sentence.end}
                )
    return sorted(found, key=lambda passage: passage["start"])


def unread_parts(name: str, document: Document) -> list[str]:
    """What could not be read of a document, and so must not pass for clean."""
    drops = [(page, reason) for page, reason, _ in document.drops if reason not in NOTHING_TO_READ]
    return [f"{name}{document.suffix}{f', page {page}' if page else ''}: {reason}" for page, reason in drops]


def score(rows: pd.DataFrame, detectors: Mapping[str, Detector]) -> dict[str, Any]:
    """Each detector's probabilities for rows of `passages` that also have a doc_id."""
    if rows.empty:
        return {key: [] for key in detectors}
    if parsed := next((detector for detector in detectors.values() if detector.needs_trees), None):
        rows = rows.assign(tree=_trees(rows["tokens"], parsed.options.embeddings))
    # The corpus holds no boilerplate, so none of it counts as a sentence's context.
    rows = rows.assign(in_context=rows["part"] == PROSE)
    return {key: detector.probabilities(rows) for key, detector in detectors.items()}


@cache
def _parser(embeddings: Path | None) -> Parser:
    return Parser.load("compact", embeddings)


def _trees(token_lists: Iterable[list[str]], embeddings: Path | None) -> list[str]:
    """A sentence that cannot be parsed is still scored, over a flat tree that is shown to no one."""
    token_lists = list(token_lists)
    trees = _parser(embeddings).parse(token_lists)
    return [tree or f"(X{' (X w)' * len(tokens)})" for tree, tokens in zip(trees, token_lists, strict=True)]
