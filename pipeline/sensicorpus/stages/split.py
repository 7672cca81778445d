"""Give each document and sentence its split, the same for every type and for silver and golden labels."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.pins import read_pins
from sensicorpus.annotation.register import Register
from sensicorpus.core import tables
from sensicorpus.core.chance import lots
from sensicorpus.core.numbering import Positions, Texts, id_numbers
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
    judged = corpus.frame(tables.LABELS, ["doc_id"])["doc_id"]
    documents = placing.by_precedence(corpus.frame(tables.GROUPS), judged, pins)
    owner, silver = _owners(corpus, Positions(documents["doc_id"])), _silver(corpus)
    named = documents.assign(name=documents["doc_id"].map(register.first_names()))
    of_document = placing.split_documents(named, owner, silver, pins, _shares(corpus), params.seed)
    documents["split"] = np.take(SPLITS, of_document)
    documents["fold"] = documents["group_id"].map(_folds(corpus, documents, register))
    if params.split.by == "sentence":
        split = placing.split_rows(np.arange(len(owner)), _shares(corpus), params.seed, exact=False)
        is_twin = np.zeros(len(owner), bool)
    else:
        _warn_of_torn_groups(documents)
        split = of_document[owner]
        is_twin = _twins(corpus, split, documents["doc_id"].isin(pins).to_numpy()[owner])

    corpus.write_frame(tables.DOCUMENT_SPLITS, documents)
    homes = pa.Table.from_pandas(documents[["doc_id", "group_id", "fold"]]).combine_chunks()
    with corpus.writer(tables.PLACES) as places:
        for rows, batch in corpus.slices(tables.SENTENCES, ["row", "sentence_id"]):
            own = {name: homes[name].take(owner[rows]) for name in homes.column_names}
            places.add(tables.with_columns(batch, **own, split=_names(split[rows]), is_twin=pa.array(is_twin[rows])))
    _write_sets(corpus, silver, split, is_twin, documents["group_id"].factorize()[0].astype(np.int32)[owner])
    shares = ", ".join(f"{name} {np.count_nonzero(split == number):,}" for number, name in enumerate(SPLITS))
    twins = f"; {count:,} left out for a near twin in another split" if (count := is_twin.sum()) else ""
    return f"{shares} sentences, from {documents['group_id'].nunique():,} groups" + (", pinned" if pins else "") + twins


def _owners(corpus: Corpus, documents: Positions) -> np.ndarray:
    """The document that each sentence goes with."""
    texts = Texts(corpus.numbers(tables.SENTENCES, "sentence_id", id_numbers))
    if len(texts) < corpus.count(tables.SENTENCES):  # repeats were kept, and each stays with its own document
        return corpus.numbers(tables.SENTENCES, "doc_id", documents)
    batches = corpus.batches(tables.OCCURRENCES, ["sentence_id", "doc_id"])
    occurrences = ((texts(batch["sentence_id"]), documents(batch["doc_id"])) for batch in batches)
    return placing.owners(corpus.numbers(tables.SENTENCES, "sentence_id", texts), occurrences)


def _silver(corpus: Corpus) -> dict[str, np.ndarray]:
    count = corpus.count(tables.SENTENCES)
    labels: dict[str, np.ndarray] = defaultdict(lambda: np.full(count, placing.UNLABELLED, np.int8))
    for batch in corpus.batches(tables.SILVER):
        for type in batch["type"].unique().to_pylist():
            own = batch.filter(pc.equal(batch["type"], type))
            labels[type][own["row"].to_numpy()] = own["label"].to_numpy()
    return labels


def _write_sets(
    corpus: Corpus, silver: dict[str, np.ndarray], split: np.ndarray, is_twin: np.ndarray, group: np.ndarray
) -> None:
    with corpus.writer(tables.SILVER_SETS) as sets, corpus.writer(tables.EXCLUDED) as excluded:
        for batch in corpus.batches(tables.SILVER_EXCLUDED):
            excluded.add(batch)
        for type, labels in bar(silver.items(), label="split", unit="types"):
            is_labelled, own = labels != placing.UNLABELLED, split.copy()
            if corpus.params.split.by == "sentence":
                shares = _shares(corpus, type)
                own[is_labelled] = placing.split_rows(
                    np.flatnonzero(is_labelled), shares, corpus.params.seed, exact=True
                )
            stays = is_labelled & ~is_twin
            _warn_of_gaps(type, labels[stays], own[stays], group[stays])
            for rows, batch in corpus.slices(tables.PLACES, ["row", "sentence_id", "doc_id", "group_id"]):
                batch = tables.with_columns(
                    batch, type=pa.repeat(type, len(batch)), label=pa.array(labels[rows]), split=_names(own[rows])
                )
                sets.add(batch.filter(stays[rows]))
                twins = batch.filter(is_labelled[rows] & is_twin[rows])
                excluded.add(tables.with_columns(twins, reason=pa.repeat("twin_in_other_split", len(twins))))


def _names(splits: np.ndarray) -> pa.Array:
    return pa.array(SPLITS).take(splits)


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


def _twins(corpus: Corpus, splits: np.ndarray, is_pinned: np.ndarray) -> np.ndarray:
    """Which sentences give way to a twin in another split: those that are not pinned, then train's, then dev's."""
    has_scans = corpus.numbers(tables.SENTENCES, "page", lambda pages: pc.is_valid(pages).to_numpy())

    def pairs(likeness: Likeness) -> np.ndarray:
        batches = corpus.batches(tables.SENTENCES, ["text"])
        return twin_pairs((text for batch in batches for text in batch["text"].to_pylist()), splits, likeness)

    found = pairs(SAME_WORDS)
    if has_scans.any():
        misread = pairs(SAME_BUT_FOR_OCR)
        found = np.concatenate([found, misread[has_scans[misread].any(axis=1)]])
    order = np.lexsort((-splits, ~is_pinned))
    return to_leave_out(found, np.argsort(order))


def _shares(corpus: Corpus, type: str = "") -> np.ndarray:
    params = corpus.params
    sizes: list[float] = [1 - params.split.dev - params.split.test, params.split.dev, params.split.test]
    if params.preset == "thesis":
        published = {name: row[:3] for name, row in corpus.source.thesis.silver.items()}
        rows = [published[type]] if type in published else [*published.values()] or [THESIS_SIZES]
        sizes = [sum(row[split] for row in rows) for split in range(len(SPLITS))]
    return np.array(sizes) / sum(sizes)


def _warn_of_torn_groups(documents: pd.DataFrame) -> None:
    if torn := documents.groupby("group_id")["split"].nunique().loc[lambda count: count > 1].index.tolist():
        warn(f"These groups now join documents that were pinned to different splits, where they stay: {listing(torn)}")


def _warn_of_gaps(type: str, labels: np.ndarray, splits: np.ndarray, groups: np.ndarray) -> None:
    for label, wording in ((1, "sensitive"), (0, "non-sensitive")):
        if lacking := [split for number, split in enumerate(SPLITS) if number not in splits[labels == label]]:
            count = len(np.unique(groups[labels == label]))
            warn(f"{type} has no {wording} sentence in {listing(lacking)}: only {count} document groups have any.")
