"""A project's folders, and one corpus within them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import write_json

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from sensicorpus.core.params import Params
    from sensicorpus.core.tables import Table, Writer

PARAMS = "params.yaml"


def find_root() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / PARAMS).is_file():
            return folder
    raise SensicorpusError(f"No {PARAMS} here or above. Go to your project, or start one with: sensicorpus init DIR")


@dataclass(frozen=True)
class Corpus:
    root: Path
    name: str
    params: Params
    inputs: set[str] = field(default_factory=set, compare=False)  # the stages' outputs that were asked for

    @classmethod
    def open(cls, name: str, root: Path | None = None) -> Corpus:
        from sensicorpus.core.params import read_params  # a stage's workers import this module, and need no params

        root = root or find_root()
        corpora = read_params(root / PARAMS)
        if name not in corpora:
            raise SensicorpusError(f"No corpus '{name}' in {PARAMS}. Choose from: {listing(corpora)}.")
        return cls(root, name, _with_absolute_paths(corpora[name], root))

    @property
    def raw(self) -> Path:
        return self.root / "raw" / self.name

    @property
    def processed(self) -> Path:
        return self.root / "processed" / self.name

    @property
    def annotation(self) -> Path:
        return self.root / "annotation" / self.name

    @property
    def release(self) -> Path:
        return self.processed / "release"

    def built(self, file: str, stage: str) -> Path:
        """The path of a stage's output, which must exist by now."""
        if not (self.processed / file).exists():
            raise SensicorpusError(
                f"The {stage} stage has not run for '{self.name}'. Run: dvc repro report@{self.name}"
            )
        self.inputs.add(file)
        return self.processed / file

    def count(self, table: Table) -> int:
        import pyarrow.parquet as pq

        return pq.read_metadata(self.built(table.file, table.stage)).num_rows

    def batches(self, table: Table, columns: list[str] | None = None, rows: int | None = None) -> Iterator[pa.Table]:
        from sensicorpus.core.tables import read_batches

        return read_batches(self.built(table.file, table.stage), rows or table.batch_rows, columns)

    def frame(self, table: Table, columns: list[str] | None = None) -> pd.DataFrame:
        """A whole table at once: for ids and labels, not for text or trees."""
        import pyarrow.parquet as pq

        return pq.ParquetFile(self.built(table.file, table.stage)).read(columns).to_pandas()

    def select(self, table: Table, key: str, values: Iterable[Any], columns: list[str] | None = None) -> pd.DataFrame:
        """The rows whose `key` is one of `values`, found without holding the others."""
        import pyarrow as pa
        import pyarrow.compute as pc

        wanted = pa.array(list(values), table.columns[key])
        found = [table.schema.empty_table().select(columns or list(table.columns))]
        for batch in self.batches(table, columns) if len(wanted) else ():
            found.append(batch.filter(pc.is_in(batch[key], wanted)).cast(found[0].schema))
        return pa.concat_tables(found).to_pandas()

    def writer(self, table: Table) -> AbstractContextManager[Writer]:
        from sensicorpus.core.tables import write_table

        return write_table(self.processed / table.file, table.schema, table.batch_rows)

    def write_frame(self, table: Table, frame: pd.DataFrame) -> None:
        with self.writer(table) as writer:
            writer.add_frame(frame)

    def read_facts(self, stage: str) -> dict[str, Any]:
        """What a stage found out besides its tables, for the release and the report."""
        return json.loads(self.built(f"stages/{stage}.json", stage).read_bytes())

    def types(self) -> list[str]:
        if self.params.source == "released":
            raise SensicorpusError(f"'{self.name}' holds imported trees, with no documents or votes to work on.")
        return self.read_facts("silver")["types"]

    def write_facts(self, stage: str, facts: dict[str, Any]) -> None:
        write_json(self.processed / f"stages/{stage}.json", facts)


def _with_absolute_paths(params: Params, root: Path) -> Params:
    """Paths in params.yaml start at the project, wherever the command is run."""

    def absolute(path: Path | str | None) -> Path | None:
        return None if path is None else root / Path(path).expanduser()

    parse = {"embeddings": absolute(params.parse.embeddings), "model": params.parse.model}
    if (folder := absolute(params.parse.model)) and folder.is_dir():
        parse["model"] = str(folder)
    mirror = params.download.mirror
    if mirror and "://" not in mirror:
        mirror = str(absolute(mirror))
    return params.model_copy(
        update={
            "documents": absolute(params.documents),
            "labels": absolute(params.labels),
            "parse": params.parse.model_copy(update=parse),
            "benchmark": params.benchmark.model_copy(update={"glove": absolute(params.benchmark.glove)}),
            "download": params.download.model_copy(update={"mirror": mirror}),
        }
    )
