import subprocess
import sys

import pytest

from helpers.projects import add_folder, plain_documents, run, set_params
from sensicorpus import SensicorpusError
from sensicorpus.core.params import resolve
from sensicorpus.sources import SOURCES
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support import errors


def params_with(top=None, **own):
    return resolve({"build": ["c"], "corpora": {"c": {"source": "sample", **own}}, **(top or {})}, SOURCES)["c"]


def test_a_corpus_overrides_only_what_it_names():
    params = params_with({"filter": {"min_words": 3, "max_words": 50}}, filter={"max_words": 60})
    assert (params.filter.min_words, params.filter.max_words) == (3, 60)


def test_sources_and_the_preset_bring_defaults_that_a_corpus_can_override():
    monsanto = params_with({"parse": {"model": "compact"}}, source="Monsanto", preset="Thesis", segment={"mask": "yes"})
    assert (monsanto.parse.model, monsanto.extract.pdf_engine) == ("benepar_en3", "pdfminer")
    assert not monsanto.extract.ocr and monsanto.segment.mask


@pytest.mark.parametrize(
    ("top", "own", "message"),
    [
        ({"filter": {"min_word": 3}}, {}, "filter: unknown key 'min_word'. Did you mean 'min_words'"),
        ({"fliter": {}}, {}, "unknown key 'fliter'"),
        ({}, {"filter": {"min_words": "five"}}, "corpora.c.filter.min_words.*'five'"),
        ({}, {"filter": {"min_words": True}}, "'min_words' takes a number"),
        ({}, {"silver": {"conflicts": "most"}}, "corpora.c.silver.conflicts.*'majority'"),
        ({}, {"filter": {"keep_repeats": True}}, "needs split.by: sentence"),
        ({}, {"source": "folder"}, "corpora.c.documents"),
        ({"build": ["other"]}, {}, "build: lists other"),
    ],
)
def test_a_mistake_is_named(top, own, message):
    with pytest.raises(SensicorpusError, match=message):
        params_with(top, **own)


def test_init_keeps_the_users_files_and_turns_dvcs_reporting_off(tmp_path):
    (tmp_path / ".gitignore").write_text("mine\n")
    run("init", tmp_path)
    assert (tmp_path / ".gitignore").read_text().startswith("mine\n/raw/")
    config = (tmp_path / ".dvc/config").read_text()
    assert all(line in config for line in ("analytics = false", "check_update = false"))
    assert "already has" in run("init", tmp_path, status=2)


def test_add_keeps_comments_and_writes_a_template_for_definitions(tmp_path, monkeypatch):
    run("init", tmp_path)
    monkeypatch.chdir(tmp_path)
    add_folder(tmp_path, *plain_documents())
    params = (tmp_path / "params.yaml").read_text()
    assert "# or pdfminer" in params and "build: [sample, own]" in params and "documents: data/own\n" in params
    assert "SECRET:" in (tmp_path / "annotation/own/types.yaml").read_text()
    monkeypatch.chdir(tmp_path / "data")
    assert Corpus.open("own").params.documents == tmp_path / "data/own"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample"], "already has a corpus"),
        (["monsanot"], "enron, monsanto"),
        (["a b;c", "--source", "enron"], "cannot name a corpus"),
        (["x", "--documents", "annotation", "--labels", "labels.csv"], "None match"),
        (["x", "--documents", ".", "--labels", "labels.csv", "--types", "B"], "has no type B"),
    ],
)
def test_a_refused_add_changes_nothing(project, arguments, message):
    (project / "labels.csv").write_text("document,A\nmissing.txt,1\n")
    before = (project / "params.yaml").read_text()
    assert message in run("add", *arguments, status=2)
    assert (project / "params.yaml").read_text() == before


def test_a_missing_benepar_extra_is_reported_before_any_download(project, monkeypatch):
    set_params(project, "enron", source="enron")
    monkeypatch.setattr(errors, "find_spec", lambda name: name != "benepar")
    for stage in ("fingerprint", "download"):
        message = run(stage, "enron", status=2)
        assert "[benepar]" in message and "compact" in message
    assert not (project / "raw").exists()


def test_a_stage_run_too_early_says_what_to_run(project):
    assert "The download stage has not run" in run("clean", "sample", status=2)


def test_importing_the_package_and_its_commands_loads_nothing_heavy():
    code = "import sys, sensicorpus.cli.main; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"pandas", "pyarrow", "numpy", "nltk", "pydantic", "requests", "dvc", "torch"}
