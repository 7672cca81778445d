"""Give each document and sentence its split, the same for every type and for silver and golden labels."""

import numpy as np
import pandas as pd

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.pins import read_pins
from sensicorpus.annotation.register import Register
from sensicorpus.core import tables
from sensicorpus.core.splits import SPLITS, THESIS_SIZES
from sensicorpus.labelling import placing
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.identity import track
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import bar, warn


def run(corpus: Corpus) -> str:
    params = corpus.params
    register = track(corpus)
    pins = _checked_pins(corpus, register)
    places = corpus.frame(tables.SENTENCES, ["row", "sentence_id", "doc_id"])
    silver = corpus.frame(tables.SILVER)
    judged = corpus.frame(tables.LABELS, ["doc_id"])["doc_id"]
    documents = placing.by_precedence(corpus.frame(tables.GROUPS), judged, pins)
    if places["sentence_id"].duplicated().any():  # repeats were kept, and each stays with its own document
        owner = pd.Index(documents["doc_id"]).get_indexer(places["doc_id"])
    else:
        owner = placing.owners(places, corpus.frame(tables.OCCURRENCES, ["sentence_id", "doc_id"]), documents)
    documents["split"] = placing.split_documents(
        documents.assign(name=documents["doc_id"].map(register.first_names())),
        owner,
        silver,
        pins,
        _shares(corpus),
        params.seed,
    )
    places[["doc_id", "group_id", "split"]] = documents.iloc[owner].reset_index(drop=True)
    if params.split.by == "sentence":
        places["split"] = placing.split_rows(places["row"], _shares(corpus), params.seed, exact=False)
    elif torn := documents.groupby("group_id")["split"].nunique().loc[lambda count: count > 1].index.tolist():
        warn(f"These groups now join documents that were pinned to different splits, where they stay: {listing(torn)}")

    with corpus.writer(tables.SILVER_SETS) as sets:
        for type, labelled in bar(silver.groupby("type", sort=False), label="split", unit="types"):
            rows = places.iloc[labelled["row"]].assign(type=type, label=labelled["label"].to_numpy())
            if params.split.by == "sentence":
                rows["split"] = placing.split_rows(rows["row"], _shares(corpus, type), params.seed, exact=True)
            _warn_of_gaps(type, rows)
            sets.add_frame(rows)
    corpus.write_frame(tables.DOCUMENT_SPLITS, documents)
    corpus.write_frame(tables.PLACES, places)
    sizes = places["split"].value_counts()
    shares = ", ".join(f"{split} {sizes.get(split, 0):,}" for split in SPLITS)
    return f"{shares} sentences, from {documents['group_id'].nunique():,} groups" + (", pinned" if pins else "")


def _checked_pins(corpus: Corpus, register: Register) -> dict[str, str]:
    annotation = AnnotationFolder(corpus.annotation)
    pins, confirm = read_pins(annotation.sole(annotation.pins), register), f"run: sensicorpus confirm {corpus.name}"
    if pins.contradictory:
        disputed = (f"{doc_id} ({' and '.join(sorted(splits))})" for doc_id, splits in pins.contradictory.items())
        raise SensicorpusError(
            f"{annotation.pins.name} pins documents to more than one split, as after a merge: {listing(disputed, 8)}. "
            f"Delete one side's lines or, to put each in test before dev and in dev before train, {confirm}"
        )
    if pins.untraced and register.contents.keys() - pins.splits.keys():
        raise SensicorpusError(
            f"These documents are pinned to dev or test and cannot be found: {listing(pins.untraced, 8)}. If they "
            f"were moved, move them back for one build, so that they can be followed. If they are gone, {confirm}"
        )
    return pins.splits


def _shares(corpus: Corpus, type: str = "") -> np.ndarray:
    params = corpus.params
    sizes: list[float] = [1 - params.split.dev - params.split.test, params.split.dev, params.split.test]
    if params.preset == "thesis":
        published = {name: row[:3] for name, row in corpus.source.thesis.silver.items()}
        rows = [published[type]] if type in published else [*published.values()] or [THESIS_SIZES]
        sizes = [sum(row[split] for row in rows) for split in range(len(SPLITS))]
    return np.array(sizes) / sum(sizes)


def _warn_of_gaps(type: str, rows: pd.DataFrame) -> None:
    present = set(rows[["split", "label"]].drop_duplicates().itertuples(index=False, name=None))
    for label, wording in ((1, "sensitive"), (0, "non-sensitive")):
        if lacking := [split for split in SPLITS if (split, label) not in present]:
            groups = rows["group_id"][rows["label"] == label].nunique()
            warn(f"{type} has no {wording} sentence in {listing(lacking)}: only {groups} document groups have any.")
