"""Write a release's sets: each split as Parquet, as Penn trees and as the thesis's labelled trees."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow as pa

from sensicorpus.core.tables import RELEASE_SCHEMAS, Writer, write_table
from sensicorpus.core.trees import labelled_template, with_label
from sensicorpus.release.manifest import set_path

SetKey = tuple[str, str, str]  # type, labels, split


def templates(trees: pa.ChunkedArray) -> pa.Array:
    """The binary form of each tree, made once however many types label it."""
    return pa.array(map(labelled_template, trees.to_pylist()), pa.string())


class SetWriter(ExitStack):
    def __init__(self, folder: Path, keys: list[SetKey]) -> None:
        super().__init__()
        self._folder = folder
        self._keys = keys
        self._writers: dict[SetKey, Writer] = {}
        self._sensitive: Counter[SetKey] = Counter()

    def __enter__(self) -> "SetWriter":
        for key in self._keys:
            self._writers[key] = self.enter_context(write_table(self._folder / set_path(*key), RELEASE_SCHEMAS[key[1]]))
            self._append(key, "ptb", [])
            self._append(key, "trees", [])
        return self

    def add(self, key: SetKey, rows: pa.Table) -> None:
        """`rows` has the release's columns, and `template`."""
        labels = rows["label"].to_pylist()
        self._writers[key].add(rows)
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
