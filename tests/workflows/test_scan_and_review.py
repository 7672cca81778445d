import json

import pandas as pd
import pytest

from helpers.projects import add_folder, build, hashes, prose, run
from helpers.rules import released, table
from sensicorpus.annotation.tasks import read_tasks
from sensicorpus.sources import sample as sample_source
from sensicorpus.support.files import cache_folder

LEAK = "We hid the bribe and the fraud from the police."


def memo(number):
    sentences = prose(number)
    return " ".join(
        [f"{text[:-1]} to hide the bribe and the fraud." for text in sentences] if number % 2 else sentences
    )


@pytest.fixture
def corpus(project):
    """Odd memos are sensitive. Only the first twenty of forty are labelled."""
    documents = {f"memo{number:02}.txt": memo(number) for number in range(40)}
    rows = "".join(f"{name},{n % 2},<i>Memo {n}</i>,javascript:x()\n" for n, name in enumerate(list(documents)[:20]))
    add_folder(project, documents, "document,FRAUD,title,url\n" + rows)
    return build(project, "own")


def scan(*arguments, status):
    output = run("scan", *arguments, "--corpus", "own", "--json", status=status)
    return pd.DataFrame(json.loads(line) for line in output.splitlines() if line.startswith("{")), output


def test_the_exit_status_tells_found_none_and_error_apart(corpus, tmp_path):
    folder = tmp_path / "new"
    folder.mkdir()
    (folder / "clean.txt").write_text(memo(100))
    (folder / "empty.txt").write_text("")
    assert "Training Screen" in scan(folder, status=0)[1]
    (folder / "leak.txt").write_text(text := f"{memo(102)}\n\n{LEAK}")
    rows, output = scan(folder, status=1)
    ((file, start, end),) = rows[rows["flagged"]][["file", "start", "end"]].to_numpy()
    assert file.endswith("leak.txt") and text[start:end] == LEAK and "Training" not in output
    assert LEAK in run("scan", folder, "--corpus", corpus.release, status=1)
    (folder / "leak.txt").write_bytes(b"%PDF-1.4 broken")
    assert "not checked: " + str(folder / "leak.txt") in scan(folder, status=2)[1]
    (folder / "leak.txt").write_text("Wir haben das Schmiergeld vor der Polizei versteckt.")
    assert "not in English, so it could not be judged: " + str(folder / "leak.txt") in scan(folder, status=2)[1]


def test_short_sentences_signatures_and_pages_are_scored_and_nothing_is_kept(corpus, tmp_path):
    (tmp_path / "mail.txt").write_text(
        "From: Al <al@x.example>\nTo: Bo\nSubject: Hi\n\nHide the fraud.\n\nRegards,\nAl Bribe\nFraud Office\n"
    )
    scan(tmp_path / "mail.txt", status=1)
    before = hashes(cache_folder(), "*.sqlite")
    run(
        "scan",
        tmp_path / "mail.txt",
        sample_source.DOCUMENTS / "offer.pdf",
        "--corpus",
        "own",
        "--to",
        tmp_path / "out.parquet",
        status=1,
    )
    rows = pd.read_parquet(tmp_path / "out.parquet")
    assert {"prose", "signature", "header"} <= set(rows["part"]) and set(rows["page"].dropna()) == {1}
    assert rows.set_index("text")["flagged"]["Hide the fraud."] and not rows["text"].str.contains("@").any()
    assert hashes(cache_folder(), "*.sqlite") == before


def test_other_detectors_and_saved_files_can_be_named(corpus, tmp_path):
    (tmp_path / "leak.txt").write_text(memo(101))
    by_name, _ = scan(tmp_path / "leak.txt", "--detector", "recnn", status=1)
    (saved,) = corpus.processed.glob("detectors/FRAUD/RecNN/*.npz")
    assert scan(tmp_path / "leak.txt", "--detector", saved, status=1)[0].equals(by_name)
    assert "Choose from: Screen, MiniLM" in scan(tmp_path / "leak.txt", "--detector", "Keyword-Max", status=2)[1]


def test_predictions_are_marked_and_hold_nothing_from_dev_test_or_the_withhold_list(corpus, tmp_path):
    splits = table(corpus, "splits").set_index("doc_id")["split"]
    unlabelled = splits[splits.index >= "memo20"]
    withheld, *kept = unlabelled.index[unlabelled == "train"]
    (corpus.annotation / "withhold.yaml").write_text(f"documents: [{withheld}]")
    run("review", "own", "--predictions", tmp_path / "predicted.parquet")
    rows = pd.read_parquet(tmp_path / "predicted.parquet")
    assert (
        set(rows["sentence_id"]) == set(table(corpus, "sentences").query("doc_id in @kept")["sentence_id"])
        and len(kept) < 19
    )
    assert set(rows["labelled_by"]) == {"model"} and (rows["label"] == rows["text"].str.contains("bribe")).all()
    assert not rows["doc_id"].str.contains("memo").any()


def test_ranked_tasks_come_from_train_only(corpus):
    run("annotate", "own", "--ranked", "--per-type", 12, "--to", "tasks.csv")
    drawn = [task.sentence_id for task in read_tasks(corpus.annotation / "tasks.jsonl")]
    assert released(corpus).set_index("sentence_id")["split"][drawn].tolist() == ["train"] * 12
