import csv
import json

import pandas as pd
import pytest

import sensicorpus
from helpers.projects import add_folder, build, plain_documents, run, set_params
from sensicorpus import detectors
from sensicorpus.core.trees import leaves

FIRED = "Last week {} was dismissed for drinking at work."
WINTER = "We think that the costs of Winter are far too high."


@pytest.fixture
def unbuilt(project):
    documents, labels = plain_documents(16)
    documents["memo00.txt"] += " " + FIRED.format("Ada Quill") + " " + WINTER
    documents["memo01.txt"] += " " + FIRED.format("Tomasz Brzezinski")
    documents["memo03.txt"] += " The cheque went to Priya Raman at 41 North Elm Street by mistake."
    documents["memo04.txt"] += " We asked Mr Dana Winter to resign from the board. " + WINTER
    add_folder(project, documents, labels)
    return project


def everything_in(release):
    tables = [pd.read_parquet(path).to_csv() for path in release.rglob("*.parquet")]
    others = [path.read_text() for path in release.rglob("*.*") if path.suffix != ".parquet"]
    return " ".join(tables + others)


def personal(name="own"):
    return json.loads(run("audit", name, "--json"))["SECRET-silver"]["personal"]


def test_a_release_holds_no_one_and_equal_sentences_do_not_contradict(unbuilt):
    corpus = build(unbuilt, "own")
    released = everything_in(corpus.release)
    assert not [word for word in ("Quill", "Brzezinski", "Priya", "Elm", "Winter", "Smith") if word in released]
    assert "dismissed" not in released  # it has both labels once it is masked
    sentences = pd.read_parquet(corpus.processed / "sentences.parquet")
    (row,) = sentences[sentences["text"].str.contains("cheque")].itertuples()
    assert row.shown == "The cheque went to Priya Raman at [ADDRESS] by mistake." and "Elm" in row.original
    assert leaves(row.tree) == list(row.tokens) and "(NP (NNP -LSB-PERSON-RSB-))" in row.tree
    assert personal() == {"masked": {"address": 1, "person": 3}, "found": {}}
    assert "Personal data" in (corpus.processed / "report.html").read_text()


def test_names_can_be_kept_and_the_audit_and_the_datasheet_then_say_so(unbuilt):
    set_params(unbuilt, "own", segment={"keep_names": True})
    corpus = build(unbuilt, "own")
    assert "Quill" in everything_in(corpus.release) and "names are not masked" in everything_in(corpus.release)
    assert personal(corpus.release) == {"masked": {"address": 1}, "found": {"person": 4}}
    assert "personal data still found" in run("audit", "own")


def test_a_public_name_stays_and_the_curator_is_shown_what_is_left(unbuilt, monkeypatch):
    set_params(unbuilt, "own", segment={"public_names": ["Priya Raman"]})
    with monkeypatch.context() as patch:
        patch.setattr("sensicorpus.text.personal.names.NAME", 2)
        patch.setattr("sensicorpus.text.personal.names._known_words", lambda tagged: set())
        build(unbuilt, "own", last="export")
    corpus = build(unbuilt, "own", "report")
    with (corpus.processed / "likely-misses.csv").open(encoding="utf-8-sig") as file:
        words = [row["words"] for row in csv.DictReader(file)]
    assert "Ada Quill" in words and not any("Raman" in word for word in words)
    released = everything_in(build(unbuilt, "own", "segment").release)
    assert "went to Priya Raman" in released and "Quill" not in released


def test_a_scan_gives_each_detector_the_form_that_it_was_trained_on(unbuilt, tmp_path):
    build(unbuilt, "own")

    def scan(name, *options):
        (tmp_path / "new.txt").write_text(FIRED.format(name))
        run(
            "scan",
            tmp_path / "new.txt",
            "--corpus",
            "own",
            "--to",
            tmp_path / "found.parquet",
            "--threshold",
            1,
            *options,
        )
        (row,) = pd.read_parquet(tmp_path / "found.parquet").itertuples()
        assert name in row.text
        return row.probability

    for options in (("--detector", "MiniLM"), ("--corpus", unbuilt / "processed/own/release")):
        assert scan("Ada Quill", *options) == scan("Kenji Morita", *options) == scan("[PERSON]", *options)
    train = sensicorpus.load("own", "SECRET")
    detectors.create("MiniLM").fit(train[~train["text"].str.contains("PERSON")]).save(tmp_path / "names.npz")
    assert len({scan(name, "--detector", tmp_path / "names.npz") for name in ("Ada Quill", "Kenji Morita")}) == 2
