"""The rows of each released set, in batches: from the pipeline's tables, or from the authors' files."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain, tee

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sensicorpus.annotation.merging import apply_rule
from sensicorpus.core import tables
from sensicorpus.core.chance import lots
from sensicorpus.core.ids import text_id
from sensicorpus.core.numbering import Positions, among, id_numbers, written_ids
from sensicorpus.core.splits import FOLDS, SPLITS
from sensicorpus.release.passages import check_terms, find_passages
from sensicorpus.release.sets import SetKey, templates
from sensicorpus.release.withhold_list import WithholdList, is_id
from sensicorpus.release.withholding import Withholder
from sensicorpus.sources.tree_files import ANNOTATORS, TreeSet, read_set
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.withheld import described, withhold_list, withholder_for
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import bar, counted
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.identity import sentence_id

Batches = Iterator[tuple[SetKey, pa.Table]]
_VOTES = ["votes_sensitive", "votes_not_sensitive"]


def built(corpus: Corpus) -> tuple[list[SetKey], Withholder, Batches]:
    members: dict[SetKey, pd.DataFrame] = {}
    for labels, table, votes in (("silver", tables.SILVER_SETS, []), ("golden", tables.GOLDEN_SETS, _VOTES)):
        for type, rows in corpus.frame(table, ["type", "split", "row", "label", *votes]).groupby("type", sort=False):
            members |= {(type, labels, s): rows[rows["split"] == s].drop(columns=["type", "split"]) for s in SPLITS}
    withholder = withholder_for(corpus)
    return list(members), withholder, sentence_batches(corpus, members, withholder)


def _merge_masked(
    corpus: Corpus, members: dict[SetKey, pd.DataFrame], withholder: Withholder
) -> dict[SetKey, pd.DataFrame]:
    """Of the sentences that masked terms make alike, one stays. It leaves the sets in which they disagree."""
    ids = corpus.numbers(tables.PLACES, "sentence_id", id_numbers)
    after = ids.copy()
    for batch in corpus.batches(tables.SENTENCES, ["row", "text", "original"]):
        for row, text, original in zip(*batch.to_pydict().values(), strict=True):
            if (masked := withholder.mask(text, original)) != text:
                (after[row],) = id_numbers([text_id(masked)])
    rows = np.flatnonzero(among(after, after[after != ids]) & ~among(ids, id_numbers(withholder.reasons)))
    alike = pd.Series(after[rows], rows).loc[lambda masked: masked.duplicated(keep=False)]
    withholder.reasons |= dict.fromkeys(written_ids(ids[alike.index[alike.duplicated()]]), "repeat_once_masked")
    if alike.empty or corpus.params.silver.conflicts != "exclude":
        return members
    disputed: dict[tuple[str, str], pd.Index] = {}
    for type, labels in {key[:2] for key in members}:
        own = pd.concat(
            rows[rows["row"].isin(alike.index)] for key, rows in members.items() if key[:2] == (type, labels)
        )
        kinds = own.groupby(alike[own["row"]].to_numpy())["label"].nunique()
        disputed[type, labels] = alike.index[alike.isin(kinds.index[kinds > 1])]
    return {key: rows[~rows["row"].isin(disputed[key[:2]])] for key, rows in members.items()}


def sentence_batches(corpus: Corpus, members: dict[SetKey, pd.DataFrame], withholder: Withholder) -> Batches:
    """Each set's sentences, less what is withheld. `members` gives their `row` numbers, in order, and more columns."""
    if withholder.terms and not corpus.params.filter.keep_repeats:
        members = _merge_masked(corpus, members, withholder)
    documents = corpus.frame(tables.DOCUMENTS, ["doc_id", "public_id"])
    positions = Positions(documents["doc_id"])
    owner, group = (corpus.numbers(tables.PLACES, column, positions) for column in ("doc_id", "group_id"))
    stays = ~among(corpus.numbers(tables.PLACES, "sentence_id", id_numbers), id_numbers(withholder.reasons))
    fold = corpus.numbers(tables.PLACES, "fold")
    members = {key: _resampling(rows[stays[rows["row"]]], group, fold) for key, rows in members.items()}
    in_a_set = np.zeros(len(stays), bool)
    for labelled in members.values():
        in_a_set[labelled["row"]] = True
    names = documents["doc_id" if corpus.source.public_ids else "public_id"].tolist()
    doc_ids = pa.array(names)
    group_ids = pa.array(hashlib.sha256(name.encode()).hexdigest()[:12] for name in names)

    read = corpus.batches(
        tables.SENTENCES, ["row", "sentence_id", "text", "original", "tokens", "tree", "redacted"], 4096
    )
    allowed = map(withholder.apply, counted(read, label="export", unit="sentences", total=len(stays)))
    batches, copies = tee(batch.filter(in_a_set[batch["row"].to_numpy()]) for batch in allowed)
    for binary in map_batches(templates, (batch["tree"] for batch in copies), corpus.params.workers):
        batch = next(batches)
        if not len(rows := batch["row"].to_numpy()):
            continue
        batch = tables.with_columns(
            batch, doc_id=doc_ids.take(owner[rows]), group_id=group_ids.take(group[rows]), template=binary
        )
        for key, labelled in members.items():
            labelled = labelled.iloc[slice(*np.searchsorted(labelled["row"], [rows[0], rows[-1] + 1]))]
            labelled = labelled[np.isin(labelled["row"], rows)]
            columns = {name: pa.array(labelled[name].to_numpy()) for name in labelled if name != "row"}
            yield key, tables.with_columns(batch.take(np.searchsorted(rows, labelled["row"])), **columns)


def _resampling(rows: pd.DataFrame, group: np.ndarray, fold: np.ndarray) -> pd.DataFrame:
    """A set's rows with their folds, and with weights that add up to one for each group."""
    groups = group[rows["row"]]
    return rows.assign(fold=fold[rows["row"]], weight=1 / np.bincount(groups)[groups])


def imported(corpus: Corpus) -> tuple[list[SetKey], Withholder, Batches]:
    corpus.built(tables.FILES.file, "download")  # it holds the tree files' hashes, which makes them an input
    assert corpus.source.tree_sets
    tree_sets = corpus.source.tree_sets(corpus.params, corpus.raw)
    withholder = _imported_withholder(withhold_list(corpus), tree_sets, described(corpus, []))
    keys = [(found.type, found.labels, found.split) for found in tree_sets]

    def batches() -> Batches:
        for key, found in zip(keys, bar(tree_sets, label="export", unit="files"), strict=True):
            parts = list(map(withholder.apply, _imported_batches(found, corpus.params.golden.rule)))
            # Where the files name no documents, a text and its repeats are a group.
            sizes = Counter(name for part in parts for name in _groups_of(part))
            for part in parts:
                groups = _groups_of(part)
                fold, weight = (
                    (lots(groups, "fold") * FOLDS).astype(int),
                    np.array([1 / sizes[name] for name in groups]),
                )
                part = part.drop_columns(["fold", "weight"])
                yield (
                    key,
                    tables.with_columns(
                        part, template=templates(part["tree"]), fold=pa.array(fold), weight=pa.array(weight)
                    ),
                )

    return keys, withholder, batches()


def _groups_of(rows: pa.Table) -> list[str]:
    return pc.coalesce(rows["group_id"], rows["sentence_id"]).to_pylist()


def _imported_withholder(listed: WithholdList, tree_sets: list[TreeSet], about: str) -> Withholder:
    def lines() -> Iterator[tuple[str, str]]:
        return ((line.document, " ".join(line.tokens)) for found in tree_sets for line, _ in read_set(found))

    check_terms(listed.terms, lambda: chain([about], (text for _, text in lines())))
    passages = [entry for entry in listed.sentences if not is_id(entry)]
    reasons = dict.fromkeys(
        find_passages(passages, lambda: ((text_id(text), {text}) for _, text in lines())), "sentence"
    )
    unseen = {*listed.documents, *(entry.lower() for entry in listed.sentences if is_id(entry))}
    wanted = set(unseen)
    for document, text in lines() if wanted else ():
        # The ids of 0.3.0 were those of the text with its addresses and numbers masked.
        if found := wanted & {document, text_id(text), sentence_id(text)}:
            reasons[text_id(text)] = "document" if document in found else "sentence"
            unseen -= found
    if unseen:
        raise SensicorpusError(f"withhold.yaml lists what is not in this corpus: {listing(sorted(unseen))}")
    return Withholder(listed.terms, reasons)


def _imported_batches(tree_set: TreeSet, rule: str) -> Iterator[pa.Table]:
    for lines in batched(read_set(tree_set), 4096):
        values = np.array([value for _, value in lines])
        labels = apply_rule(values, ANNOTATORS - values, rule) if tree_set.labels == "golden" else values
        rows = [
            {"sentence_id": text_id(text := " ".join(line.tokens)), "text": text, "tokens": line.tokens}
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
