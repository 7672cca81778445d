"""Score the sentences of a new text, in the form that each detector was trained on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain, compress, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from sensicorpus.detectors.base import Detector
from sensicorpus.detectors.reading import PROSE
from sensicorpus.parsing.parser import Parser
from sensicorpus.parsing.stand_ins import with_stand_ins
from sensicorpus.text.personal import FIRST_KINDS, KINDS, PLACEHOLDERS, find_private, with_placeholders
from sensicorpus.text.personal.documents import find_in_documents
from sensicorpus.text.personal.policy import Passages, Policy
from sensicorpus.text.personal.tagger import tag_in_memory
from sensicorpus.text.spans import Span
from sensicorpus.text.tokens import tokenize

COLUMNS = ["doc_id", "page", "start", "end", "part", "text", "tokens", "original", "details", "name_lines"]


def score(rows: pd.DataFrame, detectors: Mapping[str, Detector], policy: Policy) -> dict[str, Any]:
    """Each detector's probabilities for rows of `passages` that also have a doc_id, and were read with `policy`."""
    if rows.empty:
        return {key: [] for key in detectors}
    # The corpus holds no boilerplate, so none of it counts as a sentence's context.
    rows = rows.assign(in_context=rows["part"] == PROSE)
    forms: dict[frozenset[str], pd.DataFrame] = {}
    scores = {}
    for key, detector in detectors.items():
        kinds, embeddings = _kinds_seen(detector, policy), detector.options.embeddings
        if kinds not in forms:
            forms[kinds] = masked_rows(rows, policy, kinds, embeddings)
        if detector.needs_trees and "tree" not in forms[kinds]:
            forms[kinds]["tree"] = _trees(forms[kinds]["tokens"], embeddings)
        scores[key] = detector.probabilities(forms[kinds])
    return scores


def _kinds_seen(detector: Detector, policy: Policy) -> frozenset[str]:
    """Those that were masked when it was trained. A detector of 0.3.0 does not say, and saw only the first kinds so."""
    return frozenset(kind for kind in KINDS if PLACEHOLDERS[kind] in detector.placeholders) | policy.kinds & FIRST_KINDS


def masked_rows(rows: pd.DataFrame, policy: Policy, kinds: frozenset[str], embeddings: Path | None) -> pd.DataFrame:
    """The rows as a release with those kinds masked would have them. A document's rows lie together."""
    originals = rows["original"].tolist()
    texts = list(map(with_placeholders, originals, find_in_rows(rows, policy, kinds, embeddings)))
    before = zip(texts, rows["text"], rows["tokens"], strict=True)
    return rows.assign(
        text=texts, tokens=[tokens if text == shown else tokenize(text) for text, shown, tokens in before]
    )


def find_in_rows(
    rows: pd.DataFrame, policy: Policy, kinds: frozenset[str], embeddings: Path | None
) -> list[list[Span]]:
    """The personal data of those kinds in each row's `original`."""
    originals = rows["original"].tolist()
    details = rows["details"] if kinds == policy.kinds else [find_private(text, kinds) for text in originals]
    documents = []
    columns = (rows["doc_id"], originals, details, rows["in_context"], rows["name_lines"])
    for _, own in groupby(zip(*columns, strict=True), itemgetter(0)):
        _, sentences, found, is_prose, lines = zip(*own, strict=True)
        documents.append(Passages(sentences, found, [*compress(sentences, is_prose), *chain(*lines)]))
    return list(chain(*find_in_documents(documents, replace(policy, kinds=kinds), _tag(embeddings))))


_tag = cache(tag_in_memory)


@cache
def _parser(embeddings: Path | None) -> Parser:
    return Parser.load("compact", embeddings)


def _trees(token_lists: Iterable[list[str]], embeddings: Path | None) -> list[str]:
    """A sentence that cannot be parsed is still scored, over a flat tree that is shown to no one."""
    token_lists = list(token_lists)
    trees = _parser(embeddings).parse(map(with_stand_ins, token_lists))
    return [tree or f"(X{' (X w)' * len(tokens)})" for tree, tokens in zip(trees, token_lists, strict=True)]
