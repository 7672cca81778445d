import csv
import re
from email.message import EmailMessage

import numpy as np
import pandas as pd
import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
from openpyxl import load_workbook
from reportlab.pdfgen.canvas import Canvas

from helpers.projects import add_folder, build, new_project, prose, run
from sensicorpus.detectors import Options, metrics
from sensicorpus.detectors.screening import stopping
from sensicorpus.detectors.screening.finder import Batch
from sensicorpus.detectors.screening.lessons import Lessons, count_lessons, train_finder
from sensicorpus.detectors.screening.promise import promise
from sensicorpus.detectors.screening.queue import estimate, may_stop, with_draws
from sensicorpus.workflows.reviewing import Ranker
from sensicorpus.workflows.scanning import Scanner

LEAK = "We paid the bribe and hid the fraud from the police."


def memo(number):
    sentences = prose(number)
    if number % 2:
        sentences[number // 2 % 4] = f"{sentences[0][:-1]} to hide the bribe and the fraud."
    return " ".join(sentences)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = new_project(tmp_path_factory.mktemp("screen"))
    documents = {f"memo{number:02}.txt": memo(number) for number in range(40)}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        add_folder(
            root, documents, "document,FRAUD\n" + "".join(f"{name},{n % 2}\n" for n, name in enumerate(documents))
        )
        return build(root, "own")


@pytest.fixture
def corpus(built, monkeypatch):
    monkeypatch.chdir(built.root)
    return built


def test_the_promised_recall_is_kept_on_average_and_its_interval_holds():
    chance, recalls, held = np.random.default_rng(0), [], 0
    for _ in range(300):
        threshold, words = promise(chance.random(60), np.ones(60), np.arange(60), 0.9)
        low, high = map(int, re.search(r"interval (\d+)% to (\d+)%", words).groups())
        recalls.append(1 - threshold)
        held += low <= 100 * recalls[-1] <= high
    assert np.mean(recalls) == pytest.approx(0.9, abs=0.02) and held > 275


def test_a_group_of_forwards_counts_once_and_too_few_examples_promise_nothing():
    chances, labels = np.append(np.linspace(0.3, 0.7, 40), [0.99] * 400), np.ones(440)
    assert promise(chances, labels, np.minimum(np.arange(440), 40), 0.9).threshold < 0.35
    assert "Too few examples" in promise(chances[:9], labels[:9], np.arange(9), 0.9).words
    assert "Too few examples" in promise(chances[:40], labels[:40], np.arange(40), 0.99).words


def test_marked_sentences_teach_where_even_if_every_document_is_sensitive():
    documents = pd.DataFrame({"text": [memo(1)], "sentences": [[memo(1)]], "group_id": ["a"]})
    texts = [f"{text[:-1]} in a fraud." if n % 2 else text for n, text in enumerate(prose(0, 60))]
    marked = pd.DataFrame({"type": "FRAUD", "text": texts, "label": np.arange(60) % 2, "group_id": np.arange(60) // 4})
    lessons = Lessons(documents, pd.DataFrame({"FRAUD": [1.0]}), marked)
    finder = train_finder(lessons, "FRAUD", "", Options(), count_lessons(lessons, Options()))
    sentences = [*prose(7, 30), f"{prose(8)[0][:-1]} in a fraud."]
    threshold = finder.promise(0.9).threshold
    (answer,) = finder.answers(Batch([" ".join(sentences)], [sentences], [[True] * 31], None), threshold)
    assert answer.probability >= threshold and answer.marked[30] and answer.marked.sum() < 4


@pytest.mark.parametrize(("groups", "is_prose", "flags"), [(15, True, True), (3, True, False), (15, False, False)])
def test_a_sentence_flags_its_document_only_as_prose_and_from_enough_marks(groups, is_prose, flags):
    memos = [memo(number) for number in range(24)]
    documents = pd.DataFrame({"text": memos, "sentences": [[text] for text in memos], "group_id": range(24)})
    texts = [f"{text[:-1]} under the violet lamp." if n % 2 else text for n, text in enumerate(prose(0, 60))]
    rows = {"type": "FRAUD", "text": texts, "label": np.arange(60) % 2, "group_id": np.arange(60) % groups}
    lessons = Lessons(documents, pd.DataFrame({"FRAUD": np.arange(24) % 2}), pd.DataFrame(rows))
    finder = train_finder(lessons, "FRAUD", "", Options(), count_lessons(lessons, Options()))
    sentences = [*prose(30), f"{prose(8)[0][:-1]} under the violet lamp."]
    batch = Batch([" ".join(sentences)], [sentences], [[True] * (len(sentences) - 1) + [is_prose]], None)
    (answer,) = finder.answers(batch, 0.5)
    assert (answer.probability >= 0.5) == flags
    assert answer.marked[-1] == is_prose


@pytest.fixture
def incoming(tmp_path):
    folder = tmp_path / "new"
    folder.mkdir()
    (folder / "clean.txt").write_text(memo(100) + " Please ring Dana Winter on 212-555-0142.")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 broken")
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Message-ID"] = "a@example.com", "Notes", "<1@example.com>"
    mail.set_content(memo(102))
    mail.add_attachment(f"=SUM(A1) <b>{LEAK}", filename="=notes.txt")
    (folder / "mail.eml").write_bytes(bytes(mail))
    canvas = Canvas(str(folder / "memo.pdf"))
    for lines in (prose(104, 1), [*prose(106, 1), LEAK]):
        for number, line in enumerate(lines):
            canvas.drawString(60, 700 - 100 * number, line)
        canvas.showPage()
    canvas.save()
    return folder


def test_a_workbook_and_a_csv_list_the_findings_as_text(corpus, incoming, tmp_path):
    output = run("scan", incoming, "--corpus", "own", "--to", tmp_path / "found.xlsx", status=2)
    assert "FRAUD: Expect it to find 90%" in output
    workbook = load_workbook(tmp_path / "found.xlsx")
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row if cell.value} == {"s"}
    sheets = pd.read_excel(tmp_path / "found.xlsx", None, dtype=str, keep_default_na=False)
    assert sheets["Documents"]["flagged"].tolist() == ["yes", "yes", "no", "no"]
    assert {(row.attachment, row.page, row.text) for row in sheets["Sentences"].itertuples()} == {
        ("=notes.txt", "", f"=SUM(A1) <b>{LEAK}"),
        ("", "2", LEAK),
    }
    assert sheets["Not read"]["file"].tolist() == [str(incoming / "broken.pdf")]
    assert {"Dana Winter", "212-555-0142"} <= set(sheets["Personal data"]["text"])
    run("scan", incoming, "--corpus", "own", "--to", tmp_path / "found.csv", status=2)
    rows = list(csv.DictReader((tmp_path / "found.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == sum(map(len, sheets.values())) and "'=notes.txt" in {row["attachment"] for row in rows}


def test_marked_copies_highlight_the_flagged_sentence_and_hide_nothing(corpus, incoming, tmp_path):
    run("scan", incoming, "--corpus", "own", "--marked", tmp_path / "marked", status=2)
    page, copy = sorted((tmp_path / "marked").iterdir())
    assert "PROPOSALS" in page.read_text() and f"<mark>=SUM(A1) &lt;b&gt;{LEAK}</mark>" in page.read_text()
    second, box = pdfium.PdfDocument(copy)[1], raw.FS_RECTF()
    highlight, stamp = (raw.FPDFPage_GetAnnot(second, number) for number in range(raw.FPDFPage_GetAnnotCount(second)))
    assert [*map(raw.FPDFAnnot_GetSubtype, (highlight, stamp))] == [raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_STAMP]
    raw.FPDFAnnot_GetRect(highlight, box)
    assert second.get_textpage().get_text_bounded(box.left, box.bottom, box.right, box.top).strip() == LEAK
    assert "holds other files" in run("scan", incoming, "--corpus", "own", "--marked", incoming, status=2)


def test_the_page_and_the_command_agree_and_a_higher_recall_flags_no_less(corpus, incoming):
    scanner = Scanner.open("own")
    (pasted,) = scanner.examine("memo.pdf", (incoming / "memo.pdf").read_bytes(), ["FRAUD"], "Screen")
    assert next(scanner.scan([incoming / "memo.pdf"], scanner.choose([], "Screen")))[0].findings == pasted.findings
    low, high = (scanner.choose([], "Screen", recall)["FRAUD"].promise.threshold for recall in (0.5, 0.95))
    assert high < low


def test_a_review_starts_from_the_definition_and_learns_from_decisions(corpus):
    ranker, truth = Ranker(corpus), {f"memo{number:02}.txt": number % 2 for number in range(40)}
    cold = ranker.rank({"X": "Bribery, fraud and other crimes."}, {}, [])
    assert all(truth[doc_id] for doc_id in cold.queue("likeliest")[:9]) and "definition" in cold.why(
        "memo01.txt", "likeliest"
    )
    read = list(truth)[:20]
    taught = ranker.rank({"X": ""}, {doc_id: {"X": truth[doc_id]} for doc_id in read}, read)
    assert sorted(taught.queue("doubtful")) == list(truth)[20:] and all(map(truth.get, taught.queue("likeliest")[:5]))
    ((start, end, _),) = taught.passages("memo21.txt", "X")
    assert "bribe" in memo(21)[start:end] and "random" in taught.why(taught.queue("likeliest")[9], "likeliest")


def test_every_tenth_document_is_a_random_draw_however_the_batches_fall():
    queue, drawn = with_draws(list(range(30)), list(range(29, -1, -1)), 7)
    assert sorted(queue) == list(range(30)) and [queue.index(number) for number in sorted(drawn)] == [22, 12, 2]


def test_the_stopping_rule_keeps_its_word_even_for_a_ranking_no_better_than_chance():
    chance, reached = np.random.default_rng(0), 0
    for _ in range(40):
        labels = chance.permutation([1] * 40 + [0] * 260)
        stop = next(n for n in range(30, 301, 30) if may_stop(labels[:n], np.zeros(300 - n), 0.8))
        reached += labels[:stop].sum() >= 32
    assert reached >= 37
    assert may_stop([1] * 50 + [0] * 450, np.zeros(500), 0.9) and not may_stop([1] * 50 + [0] * 450, np.ones(500), 0.9)
    assert not may_stop([0] * 100, np.zeros(900), 0.9)


def test_the_estimate_of_what_is_unread_comes_from_the_random_sample():
    assert stopping.still_unread([1] * 10 + [0] * 90, 40, 1000, 800) == (60, 12, 132)
    labels = np.array([1, 0, 0, 0] * 10 + [np.nan] * 360)
    assert estimate(labels, np.zeros(400), np.arange(40), np.arange(400), 0.9).startswith("About 90 of the 360 unread")


def test_weighted_figures_equal_those_of_repeated_rows():
    scores, labels, weights = np.array([0.9, 0.6, 0.4, 0.2]), np.array([1, 0, 1, 0]), np.array([1, 3, 2, 1])
    scores_again, labels_again = scores.repeat(weights), labels.repeat(weights)
    plain = metrics.score(scores_again, scores_again > 0.5, labels_again, np.arange(7))
    assert metrics.weighted_score(scores, scores > 0.5, labels, weights) == {
        name: plain[name]["value"] for name in plain
    }
