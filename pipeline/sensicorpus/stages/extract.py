"""Turn each file into documents: a message and its attachments, say. Their text is fixed from here on."""

import os
from collections import Counter, deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sensicorpus.core import tables
from sensicorpus.formats.cache import ExtractionCache, open_extraction_cache
from sensicorpus.formats.extraction import Document, ExtractOptions
from sensicorpus.formats.parts import Part, extract_each, parts_of, placed
from sensicorpus.stages.corpus import Corpus
from sensicorpus.stages.shared.drops import drop_row, file_type, is_unread, tally, unread_note
from sensicorpus.stages.shared.identity import add_public_ids
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.isolation import interruptible
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import batched, map_batches

Row = dict[str, Any]
BATCH_BYTES = 200_000  # so that a few scanned PDFs still keep every core busy


def run(corpus: Corpus) -> str:
    options = ExtractOptions(**corpus.params.extract.model_dump())
    taken = {doc_id for batch in corpus.batches(tables.FILES, ["doc_id"]) for doc_id in batch["doc_id"].to_pylist()}
    summary = _Summary()
    with (
        corpus.writer(tables.DOCUMENTS) as documents,
        corpus.writer(tables.EXTRACT_DROPS) as drops,
        interruptible(),
        open_extraction_cache(options) as cache,
        closing(_extracted(corpus, options, cache)) as batches,
    ):
        for batch in counted(batches, label="extract", unit="files", total=corpus.count(tables.FILES)):
            rows = [(_row(file, document, taken), document) for file in batch for document in file["documents"]]
            documents.add_rows(row for row, _ in rows)
            drops.add_rows(
                drop_row(row["doc_id"], 0, 0, "extract", reason, page, detail)
                for row, document in rows
                for page, reason, detail in document.drops
            )
            for file in batch:
                summary.add(file)
        if not summary.with_text:
            raise SensicorpusError(f"'{corpus.name}' is empty: no file gave any text ({tally(summary.reasons)}).")
    add_public_ids(corpus)
    return str(summary)


def _extracted(corpus: Corpus, options: ExtractOptions, cache: ExtractionCache) -> Generator[list[Row], None, None]:
    """Batches of files, each with its `documents`. Only those that are not in the cache are read."""
    waiting: deque[list[Row]] = deque()

    def unread() -> Iterator[list[Part]]:
        for batch in batched(_files(corpus, options, cache), BATCH_BYTES, _size):
            waiting.append(batch)
            parts = [file.pop("part") for file in batch]
            yield [part for part, file in zip(parts, batch, strict=True) if file["is_new"]]

    # Threads will do, since each hands its files to a child process.
    workers, scheduler = corpus.params.workers, corpus.params.scheduler
    with closing(map_batches(partial(extract_each, options), unread(), workers, scheduler, threads=True)) as results:
        for found in results:
            new = [file for file in waiting[0] if file["is_new"]]
            for file, documents in zip(new, found, strict=True):
                file["documents"] = documents
            cache.put((file["key"], file["documents"]) for file in new if file["key"])
            yield [file | {"documents": placed(file["documents"], file["suffix"])} for file in waiting.popleft()]


def _files(corpus: Corpus, options: ExtractOptions, cache: ExtractionCache) -> Iterator[Row]:
    """Each part with its documents from the cache, or else its bytes, so that a cluster needs no shared disk."""
    for batch in corpus.batches(tables.FILES):
        for file in batch.to_pylist():
            name, content, format = _name(file), file.pop("content"), file["format"] or ""
            if file["path"] is None:
                parts = iter([Part(name, content, format)])
            else:
                parts = parts_of(corpus.root / os.fsdecode(file["path"]), name, options, format)
            for part in parts:
                key = None if part.data is None else cache.key(part.name, part.data, part.format)
                documents = cache.get(key) if key else None
                yield file | {
                    "part": part,
                    "suffix": part.suffix,
                    "key": key,
                    "documents": documents,
                    "is_new": not documents,
                }


@dataclass
class _Summary:
    with_text: int = 0
    files: int = 0
    new_files: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    unread: Counter[str] = field(default_factory=Counter)

    def add(self, file: Row) -> None:
        self.files += 1
        self.new_files += file["is_new"]
        for document in file["documents"]:
            reasons = [drop.reason for drop in document.drops]
            self.reasons.update(reasons)
            self.with_text += bool(document.text.strip())
            if is_unread(document.text, reasons):
                self.unread[file_type(document.name if document.suffix else _name(file), document.format)] += 1

    def __str__(self) -> str:
        read = f"extracted {self.new_files:,} of {self.files:,} files, the rest from the cache"
        parts = [f"{self.with_text:,} documents with text", read if self.new_files < self.files else ""]
        return "; ".join(filter(None, [*parts, f"dropped {tally(self.reasons)}", unread_note(self.unread)]))


def _name(file: Row) -> str:
    return file["name"] or file["doc_id"]


def _size(file: Row) -> int:
    return len(file["part"].data or b"") + 1000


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
