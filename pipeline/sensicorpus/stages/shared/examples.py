"""The examples that the report shows: drops in their context, and a tree."""

from collections import defaultdict
from typing import Any

from sensicorpus.core import tables
from sensicorpus.core.trees import read_tree, unescape
from sensicorpus.release.manifest import Release
from sensicorpus.stages.corpus import Corpus

EXAMPLES, EXAMPLE_CHARACTERS, CONTEXT_CHARACTERS = 3, 240, 70


def drop_examples(corpus: Corpus) -> dict[tuple[str, str], list[dict[str, Any]]]:
    """By stage and reason, the first drops from different documents, with their text and what stands around it."""
    examples: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    by_document: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for batch in corpus.batches(tables.DROPPED):
        drops = (
            batch.to_pandas().drop_duplicates(["stage", "reason", "doc_id"]).groupby(["stage", "reason"]).head(EXAMPLES)
        )
        for drop in batch.take(drops.index.to_numpy()).to_pylist():
            if len(own := examples[drop["stage"], drop["reason"]]) < EXAMPLES:
                own.append(drop)
                by_document[drop["doc_id"]].append(drop)
    for doc_id, text in corpus.select(tables.DOCUMENTS, "doc_id", by_document, ["doc_id", "text"]).to_numpy():
        for drop in by_document[doc_id]:
            start, end = drop["start"], drop["end"]
            drop["text"] = text[start : min(end, start + EXAMPLE_CHARACTERS)] + "…" * (end - start > EXAMPLE_CHARACTERS)
            drop["before"], drop["after"] = (
                text[max(start - CONTEXT_CHARACTERS, 0) : start],
                text[end : end + CONTEXT_CHARACTERS],
            )
    return examples


def example_tree(release: Release) -> Any:
    """A tree small enough to draw, as nested pairs of a label and either children or a token."""
    if not release.manifest["sets"]:
        return None
    entry = max(release.manifest["sets"], key=lambda entry: entry["rows"])
    path = release.file(release.split_file(entry["type"], entry["labels"], entry["split"]))
    rows: list[Any] = next((batch.to_pylist() for batch in tables.read_batches(path, 500, ["tokens", "tree"])), [])
    if not (row := min(rows, key=lambda row: abs(len(row["tokens"]) - 11), default=None)) or len(row["tokens"]) > 50:
        return None
    return read_tree(row["tree"], lambda tag, leaf: [tag, unescape(leaf)], lambda label, below: [label, below])
