import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from helpers.projects import add_folder, hashes, plain_documents, run, set_params
from sensicorpus.core import tables
from sensicorpus.stages import STAGES, fingerprint
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.runner import exclusively
from sensicorpus.support import code


def dvc(*arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["dvc", *arguments], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stages_run():
    return [stage for stage in re.findall(r"Running stage '(\w+)@", dvc("repro")) if stage != "fingerprint"]


def test_dvc_builds_the_sample_and_reruns_only_what_changed(project, built_sample):
    assert stages_run() == list(STAGES)
    assert hashes(project / "processed/sample/release") == hashes(built_sample.release)
    assert stages_run() == []
    votes = project / "annotation/sample/votes/invented-a.jsonl"
    votes.write_text(votes.read_text().replace('"sensitive"', '"not_sensitive"', 1))
    assert stages_run() == list(STAGES)[list(STAGES).index("golden") :]
    assert "fleiss_kappa" in dvc("metrics", "show", "--json")
    for arguments in (
        ["init"],
        ["add", "-A"],
        ["-c", "user.name=a", "-c", "user.email=a@b.example", "commit", "-m", "a"],
    ):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    dvc("metrics", "diff")


def test_dvc_yaml_lists_all_that_each_stage_reads_and_writes(built_sample):
    declared = YAML(typ="safe").load(built_sample.root / "dvc.yaml")["stages"]
    assert list(declared) == ["fingerprint", *STAGES]
    for stage in STAGES:
        deps, outs = ({str(path).split("}/")[-1] for path in declared[stage]["do"][kind]} for kind in ("deps", "outs"))
        read = json.loads((built_sample.processed / f"receipts/{stage}.json").read_text())["read"]
        assert {file.removesuffix("/manifest.json") for file in read} <= deps, stage
        assert {table.file for table in tables.written_by(stage)} <= outs, stage


def fingerprints(root, name):
    return {stage: fingerprint.fingerprint(stage, Corpus.open(name, root)) for stage in STAGES}


def changed(before, after):
    # The release records every param, so `export` follows any of them.
    return [stage for stage in STAGES if before[stage] != after[stage] and stage != "export"]


@pytest.mark.parametrize(
    ("values", "stages"),
    [
        ({"filter": {"min_words": 6}}, ["filter"]),
        ({"extract": {"ocr": False}}, ["extract"]),
        ({"golden": {"rule": "any"}}, ["golden"]),
        ({"workers": 7}, []),
        ({"publish": {"collection": "ours"}}, []),
    ],
)
def test_a_param_touches_only_its_stage(project, values, stages):
    before = fingerprints(project, "sample")
    set_params(project, "sample", **values)
    assert changed(before, fingerprints(project, "sample")) == stages


def test_labels_touch_only_silver_and_documents_only_download(project):
    documents, labels = plain_documents()
    add_folder(project, documents, labels)
    first = fingerprints(project, "own")
    (project / "data/own.csv").write_text(labels.replace("memo00.txt,0", "memo00.txt,1"))
    second = fingerprints(project, "own")
    (project / "data/own/memo00.txt").write_text("Something else.")
    assert changed(first, second) == ["silver"]
    assert changed(second, fingerprints(project, "own")) == ["download"]


def test_code_touches_only_the_stages_that_import_it(project, monkeypatch):
    before, hashed = fingerprints(project, "sample"), code._module_hash
    monkeypatch.setattr(code, "_module_hash", lambda path: hashed(path) + "!" * (path.name == "groups.py"))
    assert changed(before, fingerprints(project, "sample")) == ["silver"]


def test_a_second_build_of_one_corpus_is_turned_away(sample):
    with exclusively(sample):
        assert "being built" in run("clean", "sample", status=2)


def test_extraction_depends_on_no_later_stages_rules(project, monkeypatch):
    before, hashed = fingerprints(project, "sample"), code._module_hash
    monkeypatch.setattr(code, "_module_hash", lambda path: hashed(path) + "!" * (code.PACKAGE / "text" in path.parents))
    assert changed(before, fingerprints(project, "sample"))[0] == "clean"


def test_the_version_of_every_library_that_a_stage_uses_is_known(project):
    libraries = {
        name: version
        for found in fingerprints(project, "sample").values()
        for name, version in found.get("libraries", {}).items()
    }
    assert "pyarrow" in libraries and not [name for name, version in libraries.items() if not version]
