"""Results that are costly to compute, in SQLite files that all of a user's projects share."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from filelock import FileLock

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import cache_folder


class Cache:
    """From text to text or bytes."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str) -> Any:
        row = self._database.execute("SELECT value FROM results WHERE key = ?", [_digest(key)]).fetchone()
        return row[0] if row else None

    def put(self, results: Iterable[tuple[str, str | bytes]]) -> None:
        rows = [(_digest(key), value) for key, value in results]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)


@contextmanager
def open_cache(kind: str, name: str) -> Iterator[Cache]:
    path = cache_folder(kind) / f"{name}.sqlite"
    if not path.exists():
        path.touch(0o600)  # what it holds comes from sensitive sentences
    try:
        with closing(sqlite3.connect(path, timeout=120)) as database:
            # With a write-ahead log, a commit survives a kill without waiting for the disk.
            with FileLock(f"{path}.lock"):  # SQLite does not wait its turn to change the journal mode
                database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
            yield Cache(database)
    except sqlite3.Error as error:
        raise SensicorpusError(f"The cache {path} failed: {error}. It is safe to delete.") from error


def _digest(key: str) -> bytes:
    return hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=16).digest()
