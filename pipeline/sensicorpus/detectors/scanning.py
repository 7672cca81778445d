"""Score the sentences of a new text."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from sensicorpus.detectors.base import Detector
from sensicorpus.detectors.reading import PROSE
from sensicorpus.parsing.parser import Parser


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
