"""Write a release's sets: each split as Parquet, as Penn trees and as the thesis's labelled trees."""

import io
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa

from sensicorpus.core.tables import RELEASE_SCHEMAS, Writer
from sensicorpus.core.trees import labelled_template, with_label
from sensicorpus.release.manifest import set_path

SetKey = tuple[str, str, str]  # type, labels, split


def templates(trees: pa.ChunkedArray) -> pa.Array:
    """The binary form of each tree, made once however many types label it."""
    return pa.array(map(labelled_template, trees.to_pylist()), pa.string())


class _Appender(io.BytesIO):
    """Holds what is written until `drain` adds it to a file. Hundreds of types could not each keep files open."""

    def drain(self, path: Path) -> None:
        with path.open("ab") as file:
            file.write(self.getvalue())
        self.seek(0)
        self.truncate()


class SetWriter:
    def __init__(self, folder: Path, keys: list[SetKey]) -> None:
        self._folder = folder
        self._sinks = {key: _Appender() for key in keys}
        self._writers = {key: Writer(sink, RELEASE_SCHEMAS[key[1]]) for key, sink in self._sinks.items()}
        self._sensitive: Counter[SetKey] = Counter()
        for key in keys:
            (folder / set_path(*key)).parent.mkdir(parents=True, exist_ok=True)
            self._append(key, "ptb", [])
            self._append(key, "trees", [])

    def close(self) -> None:
        for key, writer in self._writers.items():
            writer.close()
            self._sinks[key].drain(self._folder / set_path(*key))

    def add(self, key: SetKey, rows: pa.Table) -> None:
        """`rows` has the release's columns, and `template`."""
        labels = rows["label"].to_pylist()
        self._writers[key].add(rows)
        self._sinks[key].drain(self._folder / set_path(*key))
        self._sensitive[key] += sum(labels)
        self._append(key, "ptb", rows["tree"].to_pylist())
        labelled = map(with_label, rows["template"].to_pylist(), map(str, labels))
        self._append(key, "trees", [f" {tree}" for tree in labelled])  # the authors' lines begin with a space

    def counts(self) -> list[dict[str, Any]]:
        return [
            dict(zip(("type", "labels", "split"), key, strict=True))
            | {"rows": writer.rows, "sensitive": self._sensitive[key]}
            for key, writer in self._writers.items()
        ]

    def _append(self, key: SetKey, ending: str, lines: list[str]) -> None:
        with (self._folder / set_path(*key, ending)).open("a", encoding="utf-8", newline="\n") as file:
            file.write("\n".join([*lines, ""]))
