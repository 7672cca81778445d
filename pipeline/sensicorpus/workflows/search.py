"""A corpus's documents in one SQLite file, to search and to show. It outlives a rebuild of the tables."""

import json
import re
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from sensicorpus.core import tables
from sensicorpus.core.ids import text_id
from sensicorpus.stages.corpus import Corpus
from sensicorpus.support.code import code_key, contents_digest
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic
from sensicorpus.support.progress import counted
from sensicorpus.workflows.query import Query

_FIELDS = ("doc_id", "file_id", "family", "name", "title", "description", "date", "url", "text")
_DROP_FIELDS = ("doc_id", "start", "end", "reason", "page", "detail")
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # no text has these


class Sentence(NamedTuple):
    start: int
    end: int
    original_id: str  # of its text with nothing masked, which never changes
    masked: str  # as a release has it, or "" if nothing is masked


class Drop(NamedTuple):
    start: int
    end: int
    reason: str
    page: int | None
    detail: str | None


@dataclass(frozen=True)
class Document:
    doc_id: str
    file_id: str
    family: str
    name: str
    title: str
    description: str
    date: str
    url: str
    text: str


class DocumentIndex:
    def __init__(self, corpus: Corpus) -> None:
        sources = (
            corpus.built(table.file, table.stage) for table in (tables.DOCUMENTS, tables.SEGMENTS, tables.DROPPED)
        )
        path = corpus.processed / "search" / f"{contents_digest(sources)[:12]}-{code_key(__name__)[:6]}.sqlite"
        path.parent.mkdir(exist_ok=True)
        with FileLock(path.parent / ".lock"):
            if not path.exists():
                for outdated in [*path.parent.glob("*.sqlite"), *path.parent.glob(".*.tmp")]:
                    outdated.unlink()  # whoever has one open goes on reading it
                try:
                    _build(path, corpus)
                except sqlite3.OperationalError as error:
                    raise SensicorpusError(f"The search index in {path.parent} was not written: {error}.") from error
            self._database = sqlite3.connect(
                f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
            )
        self._lock = threading.Lock()
        self._names = dict(self._query("SELECT rowid, doc_id FROM documents ORDER BY rowid"))
        self._rows = {doc_id: row for row, doc_id in self._names.items()}
        self.without_text = {name for (name,) in self._query("SELECT doc_id FROM documents WHERE is_blank")}

    def __contains__(self, doc_id: str) -> bool:
        return doc_id in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def get(self, doc_id: str) -> Document:
        (row,) = self._query(f"SELECT {', '.join(_FIELDS)} FROM documents WHERE rowid = ?", self._rows[doc_id])
        return Document(*(value or "" for value in row))

    def family(self, document: Document) -> list[tuple[str, str]]:
        """Each member's id, and the name that a reader knows it by."""
        rows = self._query("SELECT doc_id, name, title FROM documents WHERE family = ? LIMIT 200", document.family)
        return [(doc_id, name or title or doc_id) for doc_id, name, title in rows]

    def sentences(self, doc_id: str) -> list[Sentence]:
        rows = self._query("SELECT packed FROM sentences WHERE doc_id = ?", doc_id)
        return [Sentence(*each) for (packed,) in rows for each in json.loads(zlib.decompress(packed))]

    def drops(self, doc_id: str) -> list[Drop]:
        rows = self._query("SELECT packed FROM drops WHERE doc_id = ?", doc_id)
        return [Drop(*each) for (packed,) in rows for each in json.loads(zlib.decompress(packed))]

    def search(self, query: Query) -> list[str]:
        """The best match first."""
        rows = (
            [row for (row,) in self._query("SELECT rowid FROM words(?) ORDER BY rank", query.wanted)]
            if query.wanted
            else self._names
        )
        ruled_out = (
            {row for (row,) in self._query("SELECT rowid FROM words(?)", query.unwanted)} if query.unwanted else ()
        )
        return [self._names[row] for row in rows if row not in ruled_out]

    def hits(self, doc_id: str, query: Query) -> list[tuple[int, int]]:
        """Where in a document's text the wanted terms stand."""
        statement = "SELECT highlight(words, 4, ?, ?) FROM words(?) WHERE rowid = ?"
        rows = self._query(statement, _OPEN, _CLOSE, query.wanted, self._rows[doc_id]) if query.wanted else []
        found = re.finditer(f"{_OPEN}[^{_CLOSE}]*{_CLOSE}", rows[0][0]) if rows else ()
        return [(hit.start() - 2 * number, hit.end() - 2 * number - 2) for number, hit in enumerate(found)]

    def _query(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()


def _build(path: Path, corpus: Corpus) -> None:
    def rows(table: tables.Table, columns: tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
        for batch in counted(
            corpus.batches(table, list(columns)), label="index", unit="rows", total=corpus.count(table)
        ):
            yield from zip(*batch.to_pydict().values(), strict=True)

    def packed(spans: Iterator[tuple[Any, ...]]) -> Iterator[tuple[str, bytes]]:
        for doc_id, own in groupby(spans, lambda span: span[0]):
            yield doc_id, zlib.compress(json.dumps([span[1:] for span in own]).encode(), 1)

    segments = rows(tables.SEGMENTS, ("doc_id", "start", "end", "text", "original"))
    with atomic(path) as draft, closing(sqlite3.connect(draft)) as database, database:
        draft.chmod(0o600)
        database.execute("PRAGMA journal_mode = OFF")
        database.execute(f"CREATE TABLE documents (is_blank, {', '.join(_FIELDS)})")
        database.executemany(
            f"INSERT INTO documents VALUES (?{', ?' * len(_FIELDS)})",
            ((not row[-1].strip(), *row) for row in rows(tables.DOCUMENTS, _FIELDS)),
        )
        database.execute("CREATE INDEX by_family ON documents (family)")
        for name, spans in (
            (
                "sentences",
                ((*place, text_id(original), text * (text != original)) for *place, text, original in segments),
            ),
            ("drops", rows(tables.DROPPED, _DROP_FIELDS)),
        ):
            database.execute(f"CREATE TABLE {name} (doc_id, packed)")
            database.executemany(f"INSERT INTO {name} VALUES (?, ?)", packed(spans))
            database.execute(f"CREATE INDEX {name}_by_document ON {name} (doc_id)")
        database.execute(
            "CREATE VIRTUAL TABLE words USING fts5(doc_id, name, title, description, text, content = documents)"
        )
        database.execute("INSERT INTO words (words) VALUES ('rebuild')")
