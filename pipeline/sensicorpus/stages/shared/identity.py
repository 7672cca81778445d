"""Keep the register of documents up with what extraction found."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa

from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.annotation.register import Register
from sensicorpus.annotation.sightings import Sighting, short_hash
from sensicorpus.core import tables
from sensicorpus.stages.corpus import Corpus

_ATTACHMENT = re.compile(r"(?:\.\d+~*)+(?:/.*)?$")
Rows = Callable[[list[str]], Iterable[dict[str, Any]]]  # the documents, with the given columns


def track(corpus: Corpus, rows: Rows | None = None) -> Register:
    """The register, with today's documents entered. It writes nothing if they are as it last saw them."""

    def from_table(columns: list[str]) -> Iterator[dict[str, Any]]:
        return (row for batch in corpus.batches(tables.DOCUMENTS, columns) for row in batch.to_pylist())

    def look_at(wanted: set[str]) -> Iterator[Sighting]:
        for row in read(["doc_id", "text", "title", "date"]):
            if row["doc_id"] in wanted:
                yield Sighting.of(row["doc_id"], contents[row["doc_id"]], row["text"], f"{row['title']} {row['date']}")

    read = rows or from_table
    contents: dict[str, str] = {}
    for row in read(["doc_id", "file_id", "sha256"]):
        # Many mails may carry one attachment, so each copy is known by its mail too.
        carrier = row["file_id"] + _ATTACHMENT.sub("", row["doc_id"].removeprefix(row["file_id"]))
        contents[row["doc_id"]] = short_hash(contents.get(carrier, "") + (row["sha256"] or row["doc_id"]))
    path = None if corpus.source.permanent_ids else AnnotationFolder(corpus.annotation).register
    register = Register(path, corpus.name)
    register.update(contents, look_at)
    return register


def add_public_ids(corpus: Corpus) -> None:
    """They follow from the register, which needs all the documents first."""
    public_ids = track(corpus).public_ids()
    with corpus.writer(tables.DOCUMENTS) as documents:
        for batch in corpus.batches(tables.DOCUMENTS):
            ids = pa.array([public_ids[doc_id] for doc_id in batch["doc_id"].to_pylist()], tables.STRING)
            documents.add(batch.drop_columns("public_id").append_column("public_id", ids))
