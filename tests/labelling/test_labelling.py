from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from helpers.projects import add_folder, build, plain_documents, prose
from helpers.rules import nothing_leaks, released, table
from sensicorpus.core.params import Silver
from sensicorpus.labelling.groups import group_documents
from sensicorpus.labelling.silver import REASONS, Sentences, label_sentences
from sensicorpus.labelling.splits import assign_groups
from sensicorpus.workflows.pinning import pin_splits

SHARES = np.array([0.8, 0.1, 0.1])


@given(st.lists(st.tuples(st.sets(st.integers(0, 14), max_size=10), st.integers(0, 30)), min_size=1, max_size=12))
def test_groups_are_those_that_comparing_every_pair_gives(documents):
    linked = np.eye(len(documents))
    for (i, (one, family)), (j, (other, other_family)) in combinations(enumerate(documents), 2):
        linked[i, j] = family == other_family or len(one & other) >= max(3, min(len(one), len(other)) / 2)
    holds = csr_array([[text in texts for text in range(15)] for texts, _ in documents])
    families = pd.Series({str(doc): str(family) for doc, (_, family) in enumerate(documents)})
    groups = group_documents(families, holds)
    assert groups.factorize()[0].tolist() == connected_components(linked, directed=False)[1].tolist()


def silver(places, labels, **params):
    """`places` are sentence, document and group. Gives each sentence's label or reason, by type."""
    occurrences = pd.DataFrame(map(tuple, places), columns=["sentence_id", "doc_id", "group_id"])
    (texts, names), documents = occurrences["sentence_id"].factorize(), occurrences["doc_id"].factorize()[0]
    rows, holds = ~occurrences["sentence_id"].duplicated(), csr_array((np.ones(len(texts), bool), (documents, texts)))
    sentences = Sentences(documents[rows], texts[rows], holds, np.arange(len(names)))
    groups = occurrences.groupby("doc_id", sort=False)["group_id"].first()
    judged = pd.DataFrame(labels, columns=["doc_id", "type", "label"])
    return {
        type: {name: REASONS[reason] or label for name, label, reason in zip(names, *found, strict=True)}
        for type, *found in label_sentences(sentences, groups, judged, Silver(**params), 0)
    }


@pytest.mark.parametrize(
    ("rule", "x", "y"),
    [("exclude", "conflicting_labels", "conflicting_labels"), ("majority", 0, "conflicting_labels"), ("any", 1, 1)],
)
def test_conflicts_follow_the_rule_and_each_group_votes_once(rule, x, y):
    places = ["xaG", "xbG", "xcG", "xdD", "xeE", "yaG", "ydD", "zaG", "zuU", "wuU"]
    labels = [(doc, "T", int(doc in "abc")) for doc in "abcde"]
    assert silver(places, labels, conflicts=rule)["T"] == {"x": x, "y": y, "z": 1, "w": "not_judged"}


def test_exclusive_types_draw_negatives_one_for_one():
    places = [(f"{doc}{n}", doc, doc) for doc, size in zip("abc", (3, 5, 9), strict=True) for n in range(size)]
    labels = [(doc, type, int(doc == type.lower())) for type in "ABC" for doc in "abc"]
    counts = {
        type: pd.Series(found).value_counts().to_dict()
        for type, found in silver(places, labels, exclusive=True).items()
    }
    assert counts == {
        "A": {1: 3, 0: 3, "negative_not_drawn": 11},
        "B": {1: 5, 0: 5, "negative_not_drawn": 7},
        "C": {1: 9, 0: 8},
    }


def split(counts, seed=0):
    splits = assign_groups(list(map(str, range(len(counts)))), counts, np.zeros((3, counts.shape[1])), SHARES, seed)
    return np.stack([counts[splits == number].sum(axis=0) for number in range(3)])


@given(st.lists(st.integers(1, 500), min_size=3, max_size=8), st.lists(st.integers(1, 500), min_size=3, max_size=8))
def test_three_groups_of_each_label_are_enough_for_every_split(positive, negative):
    assert split(np.array([[n, 0, n] for n in positive] + [[0, n, n] for n in negative], float)).all()


def test_uneven_groups_are_shared_out_80_10_10_for_a_rare_label_too():
    chance = np.random.default_rng(0)
    sizes, rare = chance.lognormal(2, 1.3, 1500).round() + 1, chance.random(1500) < 0.05
    held = split(np.stack([sizes * rare, sizes * ~rare, sizes], axis=1))
    assert np.abs(held / held.sum(axis=0) - SHARES[:, None]).max() < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_no_long_document_makes_up_a_test_set_where_shorter_ones_can(seed):
    counts = np.array([[100]] * 6 + [[5]] * 80, float)
    splits = assign_groups(list(map(str, range(86))), counts, np.zeros((3, 1)), SHARES, seed)
    assert not splits[:6].any() and np.bincount(splits, counts[:, 0]).tolist() == [800, 100, 100]


def test_pinned_documents_and_their_sentences_stay_when_documents_and_labels_change(project):
    documents, labels = plain_documents(20)
    add_folder(project, documents, labels)
    corpus = build(project, "own")
    before = released(corpus).set_index("sentence_id")["split"]
    pin_splits(corpus)
    held_out = table(corpus, "splits").query("split == 'test'")["doc_id"].iloc[0]
    # These sort first, so they would otherwise claim the sentences that they share.
    new = {f"a{n}.txt": " ".join([*prose(100 + n, 8), prose(n)[0]]) for n in range(20)} | {
        "a-copy.txt": documents[held_out]
    }
    for name, text in new.items():
        (project / "data/own" / name).write_text(text)
    (project / "data/own.csv").write_text(labels.replace(",0", ",1") + "".join(f"{name},1\n" for name in new))
    after = released(build(project, "own")).set_index("sentence_id")["split"]
    assert len(after) > len(before) and after[before.index].tolist() == before.tolist()
    assert table(corpus, "splits").set_index("doc_id")["split"]["a-copy.txt"] == "test"
    nothing_leaks(corpus)
