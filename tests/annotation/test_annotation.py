import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from helpers.projects import add_folder, build, plain_documents, prose, run, set_params
from helpers.rules import released, table
from sensicorpus import SensicorpusError
from sensicorpus.annotation import tasks as drawing
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.merging import merge_votes
from sensicorpus.annotation.votes import Vote, read_votes, record_votes
from sensicorpus.core.params import Golden
from sensicorpus.stages.shared.ballots import Ballots
from sensicorpus.workflows import annotating

EMOJI = "Our 😀 secret plan is to say <x-y> at noon."
FORMULA = "=1+1 is what the clerk typed in that cell."


@pytest.fixture
def corpus(project):
    """Twenty sentences in documents labelled SECRET, all of them drawn."""
    documents, labels = plain_documents(9)
    documents["memo01.txt"] += f" {EMOJI}\n\n{FORMULA}"
    documents["memo03.txt"] += " We can't pay them $1,000 (or more) today. Nobody else has been told about it."
    add_folder(project, documents, labels)
    corpus = build(project, "own")
    assert annotating.draw_tasks(corpus, 20, 1) == 20
    return corpus


def cards_of(corpus):
    return annotating.cards(corpus, Ballots(corpus).tasks())


def votes_of(corpus, name):
    return {vote.text: vote for vote in read_votes(AnnotationFolder(corpus.annotation).vote_file(name))}


def test_a_line_cut_short_is_passed_over_and_a_mistyped_one_is_named(tmp_path):
    path = tmp_path / "ann.jsonl"
    record_votes(path, [Vote("T", "a", "sensitive", "One")])
    path.write_text(path.read_text() + '{"type": "T", "sentence_')
    assert len(read_votes(path)) == 1
    record_votes(path, [Vote("T", "b", "skip", "Two"), Vote("t", "a", "not_sensitive", "One")])
    assert [vote.answer for vote in read_votes(path)] == ["sensitive", "skip", "not_sensitive"]
    path.write_text(path.read_text().replace("skip", "skipp"))
    with pytest.raises(SensicorpusError, match="ann.jsonl, line 2: the vote is 'skipp'"):
        read_votes(path)


@pytest.mark.parametrize("run_length", [1, 3])
def test_tasks_are_spread_over_splits_and_documents(run_length):
    rows = pd.DataFrame({"row": range(1200), "sentence_id": list(map(str, range(1200)))})
    rows["doc_id"] = (rows["row"] // 12).clip(upper=39)  # the last document is huge
    rows["split"] = np.array(["dev", "test", "train", "train"])[rows["doc_id"] % 4]
    chosen = rows.iloc[list(map(int, drawing.draw(rows, 120, run_length, 0, "T")))]
    assert chosen["split"].value_counts().to_dict() == {"train": 60, "dev": 30, "test": 30}
    assert chosen["doc_id"].value_counts().tolist() == [3] * 40
    assert (np.diff(chosen["row"].to_numpy().reshape(-1, run_length)) == 1).all()
    assert drawing.draw(rows, 120, run_length, 1, "T") != chosen["sentence_id"].tolist()


@pytest.mark.parametrize(("rule", "labels"), [("majority", "1-01-"), ("unanimous", "--01-"), ("any", "1101-")])
def test_merge_rules(rule, labels):
    cast = {"a": "110", "b": "10", "c": "00", "d": "001", "e": "1"}
    votes = pd.DataFrame(
        [("T", id, int(vote)) for id in cast for vote in cast[id]], columns=["type", "sentence_id", "label"]
    ).assign(annotator="ann")
    merged = merge_votes(votes, pd.DataFrame({"type": ["T"], "sentence_id": "d", "label": 1}), Golden(rule=rule))
    assert "".join("-" if np.isnan(label) else str(int(label)) for label in merged["label"]) == labels


def test_votes_follow_their_sentences_and_those_left_behind_are_listed(sample):
    def golden(corpus):
        originals = table(corpus, "sentences")[["sentence_id", "original"]]
        return released(corpus).query("labels == 'golden'").merge(originals).set_index(["type", "original"])

    before = golden(sample)
    files = {path: path.read_bytes() for path in sample.annotation.glob("votes/*.jsonl")}
    set_params(sample.root, filter={"min_words": 9}, segment={"mask": False})
    after = golden(build(sample.root, "sample", "segment"))
    assert 0 < len(after) < len(before) and after["label"].equals(before["label"][after.index])
    assert len(sample.read_facts("golden")["orphans"]) == 3 * (len(before) - len(after))
    assert "sentences that are gone" in (sample.processed / "report.html").read_text()
    assert all(path.read_bytes() == content for path, content in files.items())


def test_a_workbook_goes_out_with_no_formula_and_comes_back(corpus, tmp_path):
    run("annotate", "own", "--to", tmp_path / "tasks.xlsx")
    workbook = load_workbook(tmp_path / "tasks.xlsx")
    rows = list(workbook.active.iter_rows(min_row=2))
    assert [row[2].data_type for row in rows if row[2].value == FORMULA] == ["s"]
    for row, answer in zip(rows, ["Yes", 0, "skip", "Not sensitive"], strict=False):
        row[4].value = answer
    workbook.save(tmp_path / "tasks.xlsx")
    assert "ann: 4 new" in run("import-votes", "own", tmp_path / "tasks.xlsx", "--user", "Ann")
    assert [vote.label for vote in votes_of(corpus, "ann").values()] == [1, 0, None, 0]
    assert "ann: 0 new" in run("import-votes", "own", tmp_path / "tasks.xlsx", "--user", "Ann")
    assert "may hold someone's votes" in run("annotate", "own", "--to", tmp_path / "tasks.xlsx", status=2)


def test_a_csv_comes_back_resorted_or_names_its_fault(corpus, tmp_path):
    run("annotate", "own", "--to", tmp_path / "tasks.csv")
    rows = list(csv.DictReader((tmp_path / "tasks.csv").read_text("utf-8-sig").splitlines()))
    assert f"'{FORMULA}" in [row["sentence"] for row in rows]
    lines = ["My votes", "Sensitive;Task", *(f"x;{row['task'].upper()}" for row in reversed(rows))]
    for extra, message in (
        (f"perhaps;{rows[0]['task']}", "line 23: 'perhaps'"),
        ("no;SECRET/12", "not one of"),
        (f"no;{rows[0]['task']}", "earlier row"),
    ):
        (tmp_path / "back.csv").write_text("\n".join([*lines, extra]))
        assert message in run("import-votes", "own", tmp_path / "back.csv", "--user", "bo", status=2)
    assert not votes_of(corpus, "bo")
    (tmp_path / "back.csv").write_text("\n".join(lines))
    run("import-votes", "own", tmp_path / "back.csv", "--user", "bo")
    assert set(votes_of(corpus, "bo")) == {card.text for card in cards_of(corpus)}


def test_label_studio_exports_are_imported(corpus, tmp_path):
    span = {"type": "labels", "value": {"start": 7, "end": 13, "text": "secret", "labels": ["SECRET"]}}
    annotations = [
        {"completed_by": 1, "result": [span]},
        {"completed_by": {"id": 2}, "result": [{"type": "choices", "value": {"choices": ["Not sensitive"]}}]},
        {"completed_by": 3, "result": [], "was_cancelled": True},
    ]
    (tmp_path / "export.json").write_text(json.dumps([{"data": {"text": EMOJI}, "annotations": annotations}]))
    run("import-votes", "own", tmp_path / "export.json")
    votes = [votes_of(corpus, f"label-studio-{number}")[EMOJI] for number in (1, 2, 3)]
    assert [vote.label for vote in votes] == [1, 0, None] and votes[0].spans == ((6, 12),)


def test_the_authors_save_files_and_vote_shares_rebuild_a_golden_set(corpus, tmp_path):
    tokenised = ["We ca n't pay them $ 1,000 ( or more ) today .", "Nobody else has been told about it ."]
    marks = [{"k": {"label": "x", "annotatedString": "pay them", "stringIdx": 11}}, None]
    saved = [{"sentence": f" {text}", "annotations": mark} for text, mark in zip(tokenised, marks, strict=True)]
    (tmp_path / "save.json").write_text(json.dumps({"memo03.txt": saved}))
    assert "--unmarked" in run("import-votes", "own", tmp_path / "save.json", "--user", "jo", status=2)
    assert "jo: 1 new" in run("import-votes", "own", tmp_path / "save.json", "--user", "jo", "--unmarked", "unseen")
    (corpus.annotation / "votes/jo.jsonl").unlink()

    leaves = [text.replace("(", "-LRB-").replace(")", "-RRB-").split() for text in tokenised]
    trees = [
        f" ({share} {' '.join(f'({share} {leaf})' for leaf in words)})\n"
        for share, words in zip(("0.66", "0.00"), leaves, strict=True)
    ]
    (tmp_path / "trees0dev_manual_fraction.txt").write_text("".join(trees))
    run("import-votes", "own", tmp_path / "trees0dev_manual_fraction.txt", "--type", "secret")
    golden = released(build(corpus.root, "own", "golden")).query("labels == 'golden'")
    assert sorted(golden["votes_sensitive"]) == [0, 2] and set(golden["text"]) <= set(
        table(corpus, "sentences")["text"]
    )
    figures = json.loads(run("agreement", "own", "--json"))["overall"]["figures"]
    assert figures["fleiss_kappa"]["value"] == pytest.approx(fleiss_kappa(aggregate_raters([[1, 1, 0], [0, 0, 0]])[0]))
    assert "who voted how" in figures["mean_cohen_kappa"]["undefined"]


def test_three_peoples_own_label_studios_give_three_annotators(corpus, tmp_path):
    marked = {"completed_by": 1, "result": [{"value": {"choices": ["Sensitive"]}}]}
    (tmp_path / "export.json").write_text(json.dumps([{"data": {"text": EMOJI}, "annotations": [marked]}]))
    run("import-votes", "own", tmp_path / "export.json")
    assert "--user" in run("import-votes", "own", tmp_path / "export.json", status=2)
    for name in ("Bo", "Cy"):
        run("import-votes", "own", tmp_path / "export.json", "--user", name)
    assert json.loads(run("agreement", "own", "--json"))["overall"]["raters"] == 3
    vote = votes_of(corpus, "bo")[EMOJI]
    assert vote.by == "bo" and vote.at.endswith("+00:00")


@pytest.mark.parametrize("name", ["invented-a (conflicted copy)", "Copy of invented-a", "invented-a-2"])
def test_a_copy_of_a_vote_file_is_no_annotator(sample, name):
    votes = sample.annotation / "votes"
    (votes / f"{name}.jsonl").write_bytes((votes / "invented-a.jsonl").read_bytes())
    assert f"'{name}.jsonl'" in run("golden", "sample", status=2)


def test_a_type_with_nothing_left_to_draw_does_not_stop_the_others(project):
    documents, labels = plain_documents(4)
    add_folder(project, documents, "document,SECRET,NONE\n" + "".join(f"{name},1,0\n" for name in documents))
    build(project, "own")
    assert "Drew 16" in run("annotate", "own", "--to", "tasks.csv")


def test_tasks_can_come_from_clean_documents_in_no_telling_order(corpus):
    run("annotate", "own", "--per-type", 30, "--clean", 0.5, "--to", "more.csv")
    silver = released(corpus).set_index("sentence_id")["label"]
    assert [silver[card.task.sentence_id] for card in cards_of(corpus)][20:] == [0] * 10
    (corpus.annotation / "tasks.jsonl").unlink()
    annotating.draw_tasks(corpus, 20, 1, clean=0.5)
    labels = [silver[card.task.sentence_id] for card in cards_of(corpus)]
    assert sum(labels) == 10 and labels != sorted(labels, reverse=True)


def test_votes_on_any_sentence_and_an_adjudication_by_spreadsheet(corpus):
    undrawn = prose(0)[0]
    for name, answer in (("ann", "yes"), ("bo", "no")):
        Path("votes.csv").write_text(f"sentence,type,sensitive\n{undrawn},secret,{answer}\n")
        run("import-votes", "own", "votes.csv", "--user", name)
    run("adjudicate", "own", "--to", "disputes.xlsx")
    workbook = load_workbook("disputes.xlsx")
    (validation,) = workbook.active.data_validations.dataValidation
    assert [cell.value for cell in workbook.active[2]][7:] == ["SECRET", "ann: sensitive; bo: not_sensitive"]
    assert validation.formula1 == '"yes,no"' and "E2" in validation.sqref
    workbook.active["E2"] = "yes"
    workbook.save("disputes.xlsx")
    run("import-votes", "own", "disputes.xlsx", "--user", "cy")
    golden = released(build(corpus.root, "own", "split")).query("labels == 'golden'")
    assert golden[["text", "label", "votes_sensitive"]].to_numpy().tolist() == [[undrawn, 1, 1]]
