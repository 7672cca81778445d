"""What 0.3.0 left on users' disks must open whole."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

import sensicorpus
from helpers.projects import build, hashes, run
from helpers.rules import released, table
from sensicorpus import detectors
from sensicorpus.core import tables
from sensicorpus.workflows import upgrading

FIXTURE = Path(__file__).parents[1] / "fixtures/made-by-0.3.0.zip"


@pytest.fixture
def old(tmp_path, monkeypatch):
    with zipfile.ZipFile(FIXTURE) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path / "study")
    return tmp_path / "study"


def expected(old):
    return json.loads((old.parent / "expected.json").read_text())


def test_a_release_and_a_detector_open_with_no_upgrade(old):
    rows = sensicorpus.load("office", "SECRET", split="test")
    assert len(list(sensicorpus.trees("office", "SECRET", split="test"))) == len(rows) == 13
    assert "SECRET-golden" in run("audit", "office")
    probabilities = detectors.load(old.parent / "detector.npz").probabilities(rows)
    assert list(probabilities) == pytest.approx(expected(old)["test_probabilities"], abs=0.05)


@pytest.mark.parametrize("command", [["fingerprint", "office"], ["annotate", "office"], ["add", "enron"]])
def test_a_project_says_at_once_that_it_needs_the_upgrade(old, command):
    assert "sensicorpus upgrade" in run(*command, status=2)


def test_the_upgrade_keeps_the_users_words_and_may_be_interrupted_and_repeated(old, monkeypatch):
    before = {path: path.read_bytes() for path in [old / "params.yaml", *old.glob("annotation/office/**/*.*")]}
    with monkeypatch.context() as patch:
        patch.setattr(upgrading, "save_yaml", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        run("upgrade", status=130)
    assert "sensicorpus upgrade" in run("download", "office", status=2)
    assert "format is now" in run("upgrade")
    assert all(path.read_bytes() == content for path, content in before.items())
    pipeline = (old / "dvc.yaml").read_text()
    assert "# Our own stage, which counts the labels.\n  count:" in pipeline
    after = hashes(old)
    assert "already" in run("upgrade") and hashes(old) == after


@pytest.mark.parametrize("built", [True, False])
def test_every_vote_pin_review_and_withheld_entry_is_kept(old, built):
    shutil.copytree(old / "processed/office/release", old.parent / "first")
    if not built:
        shutil.rmtree(old / "processed")
    run("upgrade")
    corpus, was = build(old, "office"), expected(old)
    golden = corpus.frame(tables.GOLDEN_SETS).merge(table(corpus, "sentences")[["row", "start"]])
    assert {f"{row.doc_id}:{row.start}": row.label for row in golden.itertuples()} == was["golden"]
    assert not corpus.read_facts("golden")["orphans"] and corpus.read_facts("golden")["adjudicated"] == 1
    assert table(corpus, "splits").set_index("doc_id")["split"].to_dict() == was["splits"]
    labels = table(corpus, "labels").set_index("doc_id")["label"]
    assert (labels["memo16.txt"], labels["hr/memo18.txt"]) == (1, 0)
    text = " ".join(released(corpus)["text"])
    assert " relabelled " not in run("diff", old.parent / "first", "office")
    assert "[PERSON]" in text and not [words for words in was["withheld"] if words in text]
