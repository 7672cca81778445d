"""A full-text index of a corpus's documents, on disk, for the browse and review pages."""

import re
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from sensicorpus.support.files import atomic

FIELDS = ("doc_id", "title", "description", "date", "url", "text")
PAGE_SIZE, EXCERPT_CHARACTERS = 25, 260


def build_index(path: Path, documents: Iterable[dict[str, Any]]) -> None:
    with atomic(path) as draft, closing(sqlite3.connect(draft)) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("CREATE TABLE documents (doc_id TEXT UNIQUE, title, description, date, url, text)")
        database.executemany(
            "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", ([row[f] for f in FIELDS] for row in documents)
        )
        database.execute("CREATE VIRTUAL TABLE words USING fts5(doc_id, title, description, text, content = documents)")
        database.execute("INSERT INTO words (words) VALUES ('rebuild')")


class DocumentIndex:
    def __init__(self, path: Path) -> None:
        self._address = f"{path.resolve().as_uri()}?immutable=1"
        self._names = dict(self._query("SELECT rowid, doc_id FROM documents"))

    def get(self, doc_id: str) -> dict[str, str] | None:
        rows = self._query("SELECT * FROM documents WHERE doc_id = ?", doc_id)
        return dict(zip(FIELDS, rows[0], strict=True)) if rows else None

    def search(self, typed: str, allowed: Callable[[str], bool], skip: int) -> tuple[int, list[dict[str, Any]]]:
        """How many documents have every word, and a page of them. What is typed is only ever words, never syntax."""
        words = re.findall(r"[^\W_]+", typed)[:30]
        match = " ".join(f'"{word}"' for word in words)
        rows = (
            [row for (row,) in self._query("SELECT rowid FROM words(?) ORDER BY rank", match)] if words else self._names
        )
        found = [self._names[row] for row in rows if allowed(self._names[row])]
        page = [document for doc_id in islice(found, skip, skip + PAGE_SIZE) if (document := self.get(doc_id))]
        return len(found), [document | {"text": _excerpt(document["text"], words)} for document in page]

    def _query(self, statement: str, *values: str) -> list[Any]:
        with closing(sqlite3.connect(self._address, uri=True)) as database:
            return database.execute(statement, values).fetchall()


def _excerpt(text: str, words: list[str]) -> str:
    found = re.search(rf"\b{words[0]}", text, re.IGNORECASE) if words else None
    start = max(found.start() - EXCERPT_CHARACTERS // 3, 0) if found else 0
    return "…" * (start > 0) + " ".join(text[start : start + EXCERPT_CHARACTERS].split())
