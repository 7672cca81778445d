"""Trees on disk, keyed by tokens, in one SQLite file a model. All of a user's corpora share it."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from filelock import FileLock

from sensicorpus.errors import SensicorpusError
from sensicorpus.files import cache_folder
from sensicorpus.parsing.models import Parsed


class TreeCache:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, tokens: Sequence[str]) -> Parsed | None:
        row = self._database.execute("SELECT tree, reason FROM trees WHERE key = ?", [_key(tokens)]).fetchone()
        return Parsed(row[0], row[1], cached=True) if row else None

    def put(self, results: Iterable[tuple[Sequence[str], Parsed]]) -> None:
        rows = [(_key(tokens), parsed.tree, parsed.reason) for tokens, parsed in results]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO trees VALUES (?, ?, ?)", rows)


@contextmanager
def open_cache(name: str) -> Iterator[TreeCache]:
    path = cache_folder("trees") / f"{name}.sqlite"
    if not path.exists():
        path.touch(0o600)  # trees spell out sensitive sentences
    try:
        with closing(sqlite3.connect(path, timeout=120)) as database:
            # With a write-ahead log, a commit survives a kill without waiting for the disk.
            with FileLock(f"{path}.lock"):  # SQLite does not wait its turn to change the journal mode
                database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS trees (key BLOB PRIMARY KEY, tree TEXT, reason TEXT)")
            yield TreeCache(database)
    except sqlite3.Error as error:
        raise SensicorpusError(f"The tree cache {path} failed: {error}. It is safe to delete.") from error


def _key(tokens: Sequence[str]) -> bytes:
    return hashlib.blake2b(json.dumps(list(tokens)).encode(), digest_size=16).digest()
