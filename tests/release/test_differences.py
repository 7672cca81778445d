"""Folds, weights, twins, versions and what changed between two releases."""

import json
import shutil
from collections import Counter

import pytest

from helpers.projects import add_folder, build, plain_documents, prose, run, set_params
from helpers.rules import released, table
from sensicorpus.workflows.pinning import pin_splits


def test_folds_stay_as_the_corpus_grows_and_each_group_weighs_one(project):
    documents, labels = plain_documents(30)
    add_folder(project, documents, labels)
    before = released(build(project, "own", last="export")).set_index("text")["fold"]
    (project / "data/own/a-copy.txt").write_text(f"{documents['memo07.txt']} {prose(70)[0]}")
    (project / "data/own.csv").write_text(f"{labels}a-copy.txt,1\n")
    rows = released(build(project, "own", last="export"))
    assert rows.set_index("text")["fold"][before.index].equals(before) and set(before) == set(range(5))
    assert rows.groupby("group_id")["weight"].sum().tolist() == pytest.approx([1] * 30)
    assert rows.groupby("group_id")["fold"].nunique().max() == 1


def test_twins_do_not_stand_in_different_splits_and_audit_would_count_them(project):
    documents, labels = plain_documents()
    for number, name in enumerate(documents):
        documents[name] += f" All of us at the works have agreed to keep this matter quiet for {number} more weeks."
    add_folder(project, documents, labels)
    corpus = build(project, "own")
    assert set(released(corpus).query("text.str.contains('matter quiet')")["split"]) == {"test"}
    assert set(table(corpus, "excluded")["reason"]) == {"twin_in_other_split"}
    measured = json.loads(run("audit", "own", "--json"))["SECRET-silver"]
    assert measured["test_with_twin"] == 0 and measured["support"]["test"]["too_thin"]
    assert all(
        "too thin to trust" in path.read_text()
        for path in (corpus.release / "README.md", corpus.processed / "report.html")
    )
    set_params(project, split={"by": "sentence", "test": 0.4})
    build(project, "own", "split")
    assert json.loads(run("audit", "own", "--json"))["SECRET-silver"]["test_with_twin"] > 0


def test_diff_says_what_changed_and_why(project):
    documents, labels = plain_documents()
    documents["memo04.txt"] += " We sent the crates to Toolworks by the night train."
    add_folder(project, documents, labels)
    corpus = build(project, "own", last="export")
    pin_splits(corpus)
    shutil.copytree(corpus.release, project / "old")
    assert "the same rows" in run("diff", "old", "own")
    (project / "data/own/new.txt").write_text(prose(77)[0])
    (project / "data/own.csv").write_text(
        labels.replace("memo00.txt,0", "memo00.txt,1").replace("memo02.txt,0\n", "new.txt,0\n")
    )
    (corpus.annotation / "withhold.yaml").write_text(f"sentences: ['{prose(3)[0]}']\nterms: [Toolworks]")
    build(project, "own", last="export")
    changes = json.loads(run("diff", "old", "own", "--json", "--to", "changes.xlsx"))
    assert Counter((change["change"], change["why"]) for change in changes) == {
        ("added", "its document is new to the set"): 1,
        ("removed", "excluded: not_judged"): 4,
        ("removed", "withheld: sentence"): 1,
        ("relabelled", "its document's label changed"): 4,
        ("reworded", "it is masked otherwise"): 1,
    }
    (corpus.annotation / "splits.jsonl").unlink()
    set_params(project, seed=3)
    build(project, "own", "silver", "export")
    assert all(words in run("diff", "old", "own") for words in (" moved ", "seed was 0 and is 3"))
