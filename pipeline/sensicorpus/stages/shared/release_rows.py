"""The rows of each released set, in batches: from the pipeline's tables, or from the authors' files."""

import hashlib
from collections.abc import Iterator
from itertools import tee

import numpy as np
import pandas as pd
import pyarrow as pa

from sensicorpus.annotation.merging import apply_rule
from sensicorpus.core import tables
from sensicorpus.core.splits import SPLITS
from sensicorpus.labelling.labels_file import DocumentNames
from sensicorpus.release.sets import SetKey, templates
from sensicorpus.release.withholding import Withholder, WithholdList
from sensicorpus.sources.tree_files import ANNOTATORS, TreeSet, read_set
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import bar, counted
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.identity import sentence_id

Batches = Iterator[tuple[SetKey, pa.Table]]
_VOTES = ["votes_sensitive", "votes_not_sensitive"]


def built(corpus: Corpus, listed: WithholdList) -> tuple[list[SetKey], Withholder, Batches]:
    members: dict[SetKey, pd.DataFrame] = {}
    for labels, table, votes in (("silver", tables.SILVER_SETS, []), ("golden", tables.GOLDEN_SETS, _VOTES)):
        for type, rows in corpus.frame(table, ["type", "split", "row", "label", *votes]).groupby("type", sort=False):
            members |= {(type, labels, s): rows[rows["split"] == s].drop(columns=["type", "split"]) for s in SPLITS}
    return list(members), *sentence_batches(corpus, members, listed)


def sentence_batches(
    corpus: Corpus, members: dict[SetKey, pd.DataFrame], listed: WithholdList
) -> tuple[Withholder, Batches]:
    """Each set's sentences, less what is withheld. `members` gives their `row` numbers, in order, and more columns."""
    documents = corpus.frame(tables.DOCUMENTS, ["doc_id", "file_id", "public_id"])
    removed = corpus.select(tables.OCCURRENCES, "doc_id", _withheld_documents(documents, listed))["sentence_id"]
    unique = listed.terms and not corpus.params.filter.keep_repeats
    withholder = Withholder(
        listed, removed, corpus.frame(tables.PLACES, ["sentence_id"])["sentence_id"] if unique else None
    )
    return withholder, _built_batches(corpus, members, documents, withholder)


def _withheld_documents(documents: pd.DataFrame, listed: WithholdList) -> list[str]:
    """The listed documents, by name or by their id in a release, each with what is attached to it."""
    names = DocumentNames({*documents["doc_id"], *documents["file_id"]})
    by_public_id = dict(zip(documents["public_id"], documents["doc_id"], strict=True))
    found = {entry: by_public_id.get(entry) or names.find(entry) for entry in listed.documents}
    if unknown := [entry for entry, doc_id in found.items() if not doc_id]:
        raise SensicorpusError(f"withhold.yaml lists documents that are not in this corpus: {listing(unknown)}")
    attached = documents["doc_id"].str.replace(r"(\.\d+)+~*$", "", regex=True)
    chosen = list(found.values())
    is_chosen = documents["doc_id"].isin(chosen) | documents["file_id"].isin(chosen) | attached.isin(chosen)
    return documents["doc_id"][is_chosen].tolist()


def _built_batches(
    corpus: Corpus, members: dict[SetKey, pd.DataFrame], documents: pd.DataFrame, withholder: Withholder
) -> Batches:
    places = corpus.frame(tables.PLACES, ["doc_id", "group_id"])
    owner, group = (pd.Index(documents["doc_id"]).get_indexer(places[column]) for column in places)
    doc_ids = pa.array(documents["doc_id" if corpus.source.public_ids else "public_id"].tolist())
    group_ids = pa.array(hashlib.sha256(name.encode()).hexdigest()[:12] for name in documents["public_id"])

    read = corpus.batches(tables.SENTENCES, ["row", "sentence_id", "text", "tokens", "tree", "redacted"], 4096)
    batches, copies = tee(map(withholder.apply, counted(read, label="export", unit="sentences", total=len(places))))
    for binary in map_batches(templates, (batch["tree"] for batch in copies), corpus.params.workers):
        batch = next(batches)
        if not len(rows := batch["row"].to_numpy()):
            continue
        batch = _with_columns(
            batch, doc_id=doc_ids.take(owner[rows]), group_id=group_ids.take(group[rows]), template=binary
        )
        for key, labelled in members.items():
            labelled = labelled.iloc[slice(*np.searchsorted(labelled["row"], [rows[0], rows[-1] + 1]))]
            labelled = labelled[np.isin(labelled["row"], rows)]
            columns = {name: pa.array(labelled[name].to_numpy()) for name in labelled if name != "row"}
            yield key, _with_columns(batch.take(np.searchsorted(rows, labelled["row"])), **columns)


def _with_columns(table: pa.Table, **columns: pa.Array) -> pa.Table:
    for name, column in columns.items():
        table = table.append_column(name, column)
    return table


def imported(corpus: Corpus, listed: WithholdList) -> tuple[list[SetKey], Withholder, Batches]:
    corpus.built(tables.FILES.file, "download")  # it holds the tree files' hashes, which makes them an input
    assert corpus.source.tree_sets
    tree_sets = corpus.source.tree_sets(corpus.params, corpus.raw)
    withheld = [
        line
        for found in tree_sets
        if listed.documents
        for line, _ in read_set(found)
        if line.document in listed.documents
    ]
    if unknown := set(listed.documents) - {line.document for line in withheld}:
        raise SensicorpusError(f"withhold.yaml lists documents that are not in this corpus: {listing(sorted(unknown))}")
    withholder = Withholder(listed, (sentence_id(" ".join(line.tokens)) for line in withheld))
    keys = [(found.type, found.labels, found.split) for found in tree_sets]
    batches = (
        (key, _with_columns(batch, template=templates(batch["tree"])))
        for key, found in zip(keys, bar(tree_sets, label="export", unit="files"), strict=True)
        for batch in map(withholder.apply, _imported_batches(found, corpus.params.golden.rule))
    )
    return keys, withholder, batches


def _imported_batches(tree_set: TreeSet, rule: str) -> Iterator[pa.Table]:
    for lines in batched(read_set(tree_set), 4096):
        values = np.array([value for _, value in lines])
        labels = apply_rule(values, ANNOTATORS - values, rule) if tree_set.labels == "golden" else values
        rows = [
            {"sentence_id": sentence_id(text := " ".join(line.tokens)), "text": text, "tokens": line.tokens}
            | {"doc_id": line.document or None, "group_id": line.document or None, "tree": line.tree}
            | {
                "label": int(label),
                "votes_sensitive": value,
                "votes_not_sensitive": ANNOTATORS - value,
                "redacted": False,
            }
            for (line, value), label in zip(lines, labels, strict=True)
            if not np.isnan(label)
        ]
        yield pa.Table.from_pylist(rows, tables.RELEASE_SCHEMAS[tree_set.labels])
