"""Give each document and sentence its split, the same for every type and for silver and golden labels."""

import numpy as np
import pandas as pd

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.pins import read_pins
from sensicorpus.annotation.register import Register
from sensicorpus.core import tables
from sensicorpus.core.chance import lots
from sensicorpus.core.splits import FOLDS, SPLITS, THESIS_SIZES
from sensicorpus.core.twins import SAME_BUT_FOR_OCR, SAME_WORDS, Likeness, to_leave_out, twin_pairs
from sensicorpus.labelling import placing
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.identity import track
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import bar, warn


def run(corpus: Corpus) -> str:
    params = corpus.params
    register = track(corpus)
    pins = _with_source_splits(corpus, _checked_pins(corpus, register))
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

    places["fold"] = places["group_id"].map(_folds(corpus, documents, register))
    places["is_twin"] = _twins(corpus, places, pins) if params.split.by == "group" else False

    with corpus.writer(tables.SILVER_SETS) as sets, corpus.writer(tables.EXCLUDED) as excluded:
        for batch in corpus.batches(tables.SILVER_EXCLUDED):
            excluded.add(batch)
        for type, labelled in bar(silver.groupby("type", sort=False), label="split", unit="types"):
            rows = places.iloc[labelled["row"]].assign(type=type, label=labelled["label"].to_numpy())
            if params.split.by == "sentence":
                rows["split"] = placing.split_rows(rows["row"], _shares(corpus, type), params.seed, exact=True)
            excluded.add_frame(rows[rows["is_twin"]].assign(reason="twin_in_other_split"))
            _warn_of_gaps(type, rows[~rows["is_twin"]])
            sets.add_frame(rows[~rows["is_twin"]])
    corpus.write_frame(tables.DOCUMENT_SPLITS, documents)
    corpus.write_frame(tables.PLACES, places)
    sizes = places["split"].value_counts()
    shares = ", ".join(f"{split} {sizes.get(split, 0):,}" for split in SPLITS)
    twins = f"; {count:,} left out for a near twin in another split" if (count := places["is_twin"].sum()) else ""
    return f"{shares} sentences, from {documents['group_id'].nunique():,} groups" + (", pinned" if pins else "") + twins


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


def _with_source_splits(corpus: Corpus, pins: dict[str, str]) -> dict[str, str]:
    """A source's own splits count as pins, for all that is in each file."""
    given = corpus.frame(tables.SOURCE_SPLITS).set_index("doc_id")["split"]
    own = corpus.frame(tables.DOCUMENTS, ["doc_id", "file_id"]).set_index("doc_id")["file_id"].map(given).dropna()
    if moved := [doc_id for doc_id, split in own.items() if pins.get(doc_id, split) != split]:
        raise SensicorpusError(
            f"These documents are pinned to another split than their source now gives them: {listing(moved, 8)}. "
            f"To give up the pins, delete annotation/{corpus.name}/splits.jsonl."
        )
    return pins | own.to_dict()


def _folds(corpus: Corpus, documents: pd.DataFrame, register: Register) -> pd.Series:
    """By group. A group goes by the document that came first, so its fold stays as the corpus grows."""
    names = register.oldest_first()
    oldest = documents.set_index("doc_id")["group_id"].reindex(list(names)).drop_duplicates()
    return pd.Series((lots(oldest.index.map(names), corpus.params.seed, "fold") * FOLDS).astype(int), oldest.to_numpy())


def _twins(corpus: Corpus, places: pd.DataFrame, pins: dict[str, str]) -> np.ndarray:
    """Which sentences give way to a twin in another split: those that are not pinned, then train's, then dev's."""
    splits = pd.Index(SPLITS).get_indexer(places["split"])
    has_scans = corpus.frame(tables.SENTENCES, ["page"])["page"].notna().to_numpy()

    def pairs(likeness: Likeness) -> np.ndarray:
        batches = corpus.batches(tables.SENTENCES, ["text"])
        return twin_pairs((text for batch in batches for text in batch["text"].to_pylist()), splits, likeness)

    found = pairs(SAME_WORDS)
    if has_scans.any():
        misread = pairs(SAME_BUT_FOR_OCR)
        found = np.concatenate([found, misread[has_scans[misread].any(axis=1)]])
    order = np.lexsort((-splits, ~places["doc_id"].isin(pins).to_numpy()))
    return to_leave_out(found, np.argsort(order))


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
