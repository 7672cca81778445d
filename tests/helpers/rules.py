"""What holds for every built corpus, checked from its public files alone and without the pipeline's own shortcuts."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
from nltk import Tree

import sensicorpus
from sensicorpus.core.trees import unescape
from sensicorpus.text.identity import sentence_id


def table(corpus, name):
    return pd.read_parquet(corpus.processed / f"{name}.parquet")


def released(corpus):
    sets = sensicorpus.contents(corpus.release)[["type", "labels", "split"]].to_numpy()
    return pd.concat(
        sensicorpus.load(corpus.release, *key).assign(type=key[0], labels=key[1], split=key[2]) for key in sets
    )


def nothing_vanishes(corpus):
    documents, dropped = table(corpus, "documents"), table(corpus, "dropped")
    covered = {doc_id: np.zeros(len(text), int) for doc_id, text in documents[["doc_id", "text"]].to_numpy()}
    for spans in (table(corpus, "sentences"), dropped):
        for doc_id, start, end in spans[["doc_id", "start", "end"]].to_numpy():
            covered[doc_id][start:end] += 1
    for doc_id, text in documents[["doc_id", "text"]].to_numpy():
        assert (covered[doc_id][[not character.isspace() for character in text]] == 1).all(), doc_id
        assert text.strip() or doc_id in set(dropped["doc_id"]), doc_id
    rows, excluded, ids = released(corpus), table(corpus, "excluded"), set(table(corpus, "sentences")["sentence_id"])
    for type, silver in rows[rows["labels"] == "silver"].groupby("type"):
        assert set(silver["sentence_id"]) ^ set(excluded["sentence_id"][excluded["type"] == type]) == ids


def ids_follow_the_text(corpus):
    sentences = table(corpus, "sentences")
    assert sentences["sentence_id"].tolist() == [sentence_id(text) for text in sentences["text"]]


def nothing_leaks(corpus):
    rows = released(corpus)
    assert table(corpus, "sentences")["sentence_id"].is_unique
    assert not rows.duplicated(["type", "labels", "sentence_id"]).any()
    for key in ("sentence_id", "text", "doc_id", "group_id"):
        assert rows.groupby(key)["split"].nunique().max() == 1, key
    split = table(corpus, "splits").set_index("doc_id")["split"]
    documents = table(corpus, "documents")
    assert documents["doc_id"].map(split).groupby(documents["family"]).nunique().max() == 1
    places = table(corpus, "occurrences").drop_duplicates(["sentence_id", "doc_id"])
    length = places["doc_id"].value_counts()
    holders = places.groupby("sentence_id")["doc_id"].agg(sorted)
    for (one, other), shared in Counter(pair for docs in holders for pair in combinations(docs, 2)).items():
        if shared >= 3 and 2 * shared >= min(length[one], length[other]):
            assert split[one] == split[other], (one, other)


def labels_are_judged(corpus):
    judged = table(corpus, "occurrences").merge(table(corpus, "labels")).groupby(["type", "sentence_id"])["label"]
    silver = released(corpus).query("labels == 'silver'").set_index(["type", "sentence_id"])["label"]
    assert (judged.min().reindex(silver.index) == silver).all()
    assert (judged.max().reindex(silver.index) == silver).all()


def trees_are_sound(corpus):
    for tree, tokens in released(corpus).drop_duplicates("tree")[["tree", "tokens"]].to_numpy():
        assert [unescape(leaf) for leaf in Tree.fromstring(tree).leaves()] == list(tokens)
    for path in corpus.release.glob("*/*/*.parquet"):
        rows = pd.read_parquet(path)
        assert path.with_suffix(".ptb").read_text().splitlines() == rows["tree"].tolist()
        lines = path.with_suffix(".trees").read_text().splitlines()
        for line, label, tokens in list(zip(lines, rows["label"], rows["tokens"], strict=True))[:500]:
            tree = Tree.fromstring(line)
            assert [unescape(leaf) for leaf in tree.leaves()] == list(tokens)
            assert all(node.label() == str(label) and len(node) == 1 + (node.height() > 2) for node in tree.subtrees())


def golden_needs_votes(corpus):
    assert bool(list(corpus.release.glob("*/golden"))) == bool(list(corpus.annotation.glob("votes/*.jsonl")))


def release_is_discreet(corpus):
    rows = released(corpus)
    assert set(rows["text"]) <= set(table(corpus, "sentences")["text"])
    described = "".join(path.read_text() for path in corpus.release.glob("*.*"))
    private = [str(corpus.root), *(path.stem for path in corpus.annotation.glob("votes/*.jsonl"))]
    if corpus.params.source == "folder":
        private += [str(corpus.params.documents), corpus.params.labels.name]
    if corpus.params.source not in ("monsanto", "enron"):
        private += table(corpus, "documents")["doc_id"].tolist()
        assert not set(private) & {*rows["doc_id"], *rows["group_id"]}
    assert not [name for name in private if name in described]


RULES = [
    nothing_vanishes,
    ids_follow_the_text,
    nothing_leaks,
    labels_are_judged,
    trees_are_sound,
    golden_needs_votes,
    release_is_discreet,
]
