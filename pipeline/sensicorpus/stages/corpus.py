"""One corpus of a project: its params, folders and tables."""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sensicorpus.core.params import Params, read_params
from sensicorpus.core.tables import Table, Writer, read_batches, write_table
from sensicorpus.sources import SOURCES
from sensicorpus.sources.base import Source
from sensicorpus.stages.project import PARAMS, find_root, require_current
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import write_json


@dataclass(frozen=True)
class Corpus:
    root: Path
    name: str
    params: Params
    inputs: set[str] = field(default_factory=set, compare=False)  # the stages' outputs that were asked for

    @classmethod
    def open(cls, name: str, root: Path | None = None) -> Self:
        root = root or find_root()
        require_current(root)
        corpora = read_params(root / PARAMS, SOURCES)
        if name not in corpora:
            raise SensicorpusError(f"No corpus '{name}' in {PARAMS}. Choose from: {listing(corpora)}.")
        return cls(root, name, corpora[name].with_paths_from(root))

    @property
    def source(self) -> Source:
        return SOURCES[self.params.source]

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
        return pq.read_metadata(self.built(table.file, table.stage)).num_rows

    def batches(self, table: Table, columns: list[str] | None = None, rows: int | None = None) -> Iterator[pa.Table]:
        return read_batches(self.built(table.file, table.stage), rows or table.batch_rows, columns)

    def frame(self, table: Table, columns: list[str] | None = None) -> pd.DataFrame:
        """A whole table at once: for ids and labels, not for text or trees."""
        return pq.ParquetFile(self.built(table.file, table.stage)).read(columns).to_pandas()

    def select(self, table: Table, key: str, values: Iterable[Any], columns: list[str] | None = None) -> pd.DataFrame:
        """The rows whose `key` is one of `values`, found without holding the others."""
        wanted = pa.array(list(values), table.columns[key])
        found = [table.schema.empty_table().select(columns or list(table.columns))]
        for batch in self.batches(table, columns) if len(wanted) else ():
            found.append(batch.filter(pc.is_in(batch[key], wanted)).cast(found[0].schema))
        return pa.concat_tables(found).to_pandas()

    def writer(self, table: Table) -> AbstractContextManager[Writer]:
        return write_table(self.processed / table.file, table.schema, table.batch_rows)

    def write_frame(self, table: Table, frame: pd.DataFrame) -> None:
        with self.writer(table) as writer:
            writer.add_frame(frame)

    def read_facts(self, stage: str) -> dict[str, Any]:
        """What a stage found out besides its tables, for the release and the report."""
        return json.loads(self.built(f"stages/{stage}.json", stage).read_bytes())

    def types(self) -> list[str]:
        if self.source.imported:
            raise SensicorpusError(f"'{self.name}' holds imported trees, with no documents or votes to work on.")
        return self.read_facts("silver")["types"]

    def write_facts(self, stage: str, facts: dict[str, Any]) -> None:
        write_json(self.processed / f"stages/{stage}.json", facts)
