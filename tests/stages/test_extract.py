import pyarrow.parquet as pq

from helpers.documents import zipped
from helpers.projects import add_folder, build, hashes, new_project, plain_documents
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
    assert [name for name, _, _ in read] == ["memo03.txt", "new.txt"]
