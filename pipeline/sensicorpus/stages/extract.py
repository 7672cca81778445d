"""Turn each file into documents: a message and its attachments, say. Their text is fixed from here on."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import tee
from typing import Any

from sensicorpus.core import tables
from sensicorpus.formats.extraction import Document, ExtractOptions, extract_each, read_file
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import drop_row, tally
from sensicorpus.stages.shared.identity import add_public_ids
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.isolation import interruptible
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import batched, map_batches

Row = dict[str, Any]
BATCH_BYTES = 200_000  # so that a few scanned PDFs still keep every core busy


def run(corpus: Corpus) -> str:
    params = corpus.params
    options = ExtractOptions(**params.extract.model_dump())
    batches, copies = tee(batched(_files(corpus, options), BATCH_BYTES, _size))
    # Threads will do, since each hands its files to a child process.
    contents = ([(file["doc_id"], file.pop("content")) for file in batch] for batch in copies)
    results = map_batches(partial(extract_each, options), contents, params.workers, params.scheduler, threads=True)
    taken = {doc_id for batch in corpus.batches(tables.FILES, ["doc_id"]) for doc_id in batch["doc_id"].to_pylist()}
    reasons: Counter[str] = Counter()
    with_text = 0
    with (
        corpus.writer(tables.DOCUMENTS) as documents,
        corpus.writer(tables.EXTRACT_DROPS) as drops,
        interruptible(),
        closing(results),
    ):
        for batch in counted(results, label="extract", unit="files", total=corpus.count(tables.FILES)):
            files = zip(next(batches), batch, strict=True)
            rows = [(_row(file, document, taken), document) for file, found in files for document in found]
            documents.add_rows(row for row, _ in rows)
            drops.add_rows(
                drop_row(row["doc_id"], 0, 0, "extract", reason, page, detail)
                for row, document in rows
                for page, reason, detail in document.drops
            )
            reasons.update(drop.reason for _, document in rows for drop in document.drops)
            with_text += sum(bool(document.text.strip()) for _, document in rows)
        if not with_text:
            raise SensicorpusError(f"'{corpus.name}' is empty: no file gave any text ({tally(reasons)}).")
    add_public_ids(corpus)
    return f"{with_text:,} documents with text; dropped {tally(reasons)}"


def _files(corpus: Corpus, options: ExtractOptions) -> Iterator[Row]:
    """Each file with its bytes, so that a cluster's workers need no shared disk."""
    for batch in corpus.batches(tables.FILES):
        for file in batch.to_pylist():
            if file["path"] is not None:
                file["content"] = read_file(corpus.root / os.fsdecode(file["path"]), options)
            yield file


def _size(file: Row) -> int:
    return len(file["content"] or b"") + 1000


def _row(file: Row, document: Document, taken: set[str]) -> Row:
    doc_id = file["doc_id"] + document.suffix
    while document.suffix and doc_id in taken:  # a real file may bear an attachment's name
        doc_id += "~"
    taken.add(doc_id)
    return file | {
        "doc_id": doc_id,
        "file_id": file["doc_id"],
        "family": file["family"] or file["doc_id"] + document.family_suffix,
        "title": file["title"] or document.title,
        "date": file["date"] or document.date,
        "text": document.text,
        "format": document.format,
        "name": document.name,
        "sha256": document.sha256,
        "ocr_pages": document.ocr_pages,
    }
