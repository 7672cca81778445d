import pyarrow.parquet as pq

from helpers.documents import mail, zipped
from helpers.projects import add_folder, build, hashes, new_project, plain_documents, prose, run, set_params
from helpers.rules import table
from sensicorpus.stages import extract
from sensicorpus.stages.runner import run_stage


def test_only_new_files_are_read_and_the_unread_are_counted_by_type(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(root := new_project(tmp_path / "project"))
    documents, labels = plain_documents()
    documents |= {"a.pdf": b"%PDF-1.4 cut", "box.zip": zipped({"b.pdf": b"%PDF-", "c.csv": "1,2", "d.txt": ""})}
    add_folder(root, documents, labels)
    corpus = build(root, "own", last="extract")
    first = hashes(corpus.processed, "*.parquet")
    drops = pq.read_table(corpus.processed / "stages/extract-drops.parquet").to_pylist()
    assert (drops[0]["doc_id"], drops[0]["detail"].partition(":")[0]) == ("a.pdf", "PdfiumError")

    read, extract_each = [], extract.extract_each
    monkeypatch.setattr(
        extract, "extract_each", lambda options, files: read.extend(files) or extract_each(options, files)
    )
    assert run_stage("extract", corpus).endswith("could not read 3 files (2 .pdf, 1 .csv)")
    assert (read, hashes(corpus.processed, "*.parquet")) == ([], first)

    (root / "data/own/new.txt").write_text("A new memo.")
    (root / "data/own/memo03.txt").write_text("An edited memo.")
    build(root, "own", last="extract")
    assert [part.name for part in read] == ["memo03.txt", "new.txt"]


def test_a_mailbox_above_the_limit_for_a_file_gives_the_same_documents_and_a_scan(project):
    messages = [mail(f"Note {number}", " ".join(prose(number))) for number in range(4)]
    messages[1].add_attachment("Attached words.", filename="note.txt")
    for message in messages[2:]:
        message.add_attachment(bytes(500_000), "application", "octet-stream", filename="blank.bin")
    inbox = b"".join(b"From ada Mon May  7 09:15:00 2001\n" + each.as_bytes() + b"\n" for each in messages)
    documents, labels = plain_documents()
    add_folder(project, documents | {"inbox": inbox, "marked": b"\xef\xbb\xbf" + inbox}, labels)
    at_once = table(build(project, "own", last="extract"), "documents").query("file_id == 'inbox'")
    set_params(project, "own", extract={"max_file_mb": 1})
    corpus = build(project, "own")
    assert len(at_once) == 7 and table(corpus, "documents").query("file_id == 'inbox'").equals(at_once)
    assert table(corpus, "dropped").query("doc_id == 'marked'")["reason"].tolist() == ["file_too_large"]
    assert "inbox#2.1 note.txt" in run("scan", project / "data/own/inbox", "--corpus", "own", "--all", status=2)
