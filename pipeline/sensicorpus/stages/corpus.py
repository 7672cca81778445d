"""One corpus of a project: its params, folders and tables."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sensicorpus.annotation.definitions import written_definitions
from sensicorpus.annotation.folder import AnnotationFolder
from sensicorpus.core.ids import type_name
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
    outputs: set[str] = field(default_factory=set, compare=False)  # and those that were written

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

    @property
    def how_to_build(self) -> str:
        return f"Run: dvc repro report@{self.name}"

    def built(self, file: str, stage: str) -> Path:
        """The path of a stage's output, which must exist by now."""
        if not (self.processed / file).exists():
            raise SensicorpusError(f"The {stage} stage has not run for '{self.name}'. {self.how_to_build}")
        self.inputs.add(file)
        return self.processed / file

    def damaged(self, file: str, cause: object) -> SensicorpusError:
        return SensicorpusError(f"processed/{self.name}/{file} is damaged: {cause}. {self.how_to_build}")

    def count(self, table: Table) -> int:
        with self._reading(table) as path:
            return pq.read_metadata(path).num_rows

    def batches(self, table: Table, columns: list[str] | None = None, rows: int | None = None) -> Iterator[pa.Table]:
        with self._reading(table) as path:
            yield from read_batches(path, rows or table.batch_rows, columns)

    def frame(self, table: Table, columns: list[str] | None = None) -> pd.DataFrame:
        """A whole table at once: for those with a row for each document, not for each sentence."""
        with self._reading(table) as path:
            return pq.ParquetFile(path).read(columns).to_pandas()

    def numbers(
        self, table: Table, column: str, convert: Callable[[pa.ChunkedArray], np.ndarray] = np.asarray
    ) -> np.ndarray:
        """One whole column. It is converted batch by batch, so only the numbers are held."""
        nothing = convert(pa.chunked_array([], table.columns[column]))
        found = np.empty(self.count(table), nothing.dtype)
        for rows, batch in self.slices(table, [column]):
            found[rows] = convert(batch[column])
        return found

    def slices(self, table: Table, columns: list[str]) -> Iterator[tuple[slice, pa.Table]]:
        """Batches, each with its place in the whole."""
        start = 0
        for batch in self.batches(table, columns):
            yield slice(start, start := start + len(batch)), batch

    @contextmanager
    def _reading(self, table: Table) -> Iterator[Path]:
        path = self.built(table.file, table.stage)
        try:
            if table.columns.keys() - pq.read_schema(path).names:
                raise SensicorpusError(f"An earlier release of sensicorpus built '{self.name}'. {self.how_to_build}")
            yield path
        except (pa.ArrowInvalid, OSError) as error:
            raise self.damaged(table.file, str(error).rstrip(". \n")) from error

    def select(self, table: Table, key: str, values: Iterable[Any], columns: list[str] | None = None) -> pd.DataFrame:
        """The rows whose `key` is one of `values`, found without holding the others."""
        wanted = pa.array(list(values), table.columns[key])
        found = [table.schema.empty_table().select(columns or list(table.columns))]
        for batch in self.batches(table, columns) if len(wanted) else ():
            found.append(batch.filter(pc.is_in(batch[key], wanted)).cast(found[0].schema))
        return pa.concat_tables(found).to_pandas()

    def writer(self, table: Table) -> AbstractContextManager[Writer]:
        self.outputs.add(table.file)
        return write_table(self.processed / table.file, table.schema, table.batch_rows)

    def write_frame(self, table: Table, frame: pd.DataFrame) -> None:
        with self.writer(table) as writer:
            writer.add_frame(frame)

    def read_facts(self, stage: str) -> dict[str, Any]:
        """What a stage found out besides its tables, for the release and the report."""
        return self.read_json(f"stages/{stage}.json", stage)

    def read_json(self, file: str, stage: str) -> dict[str, Any]:
        try:
            return json.loads(self.built(file, stage).read_bytes())
        except ValueError as error:
            raise self.damaged(file, error) from error

    def types(self) -> list[str]:
        if self.source.imported:
            raise SensicorpusError(f"'{self.name}' holds imported trees, with no documents or votes to work on.")
        return self.read_facts("silver")["types"]

    def declared_types(self) -> list[str]:
        """Those of params.yaml and types.yaml. They are the types of a corpus that comes with no labels."""
        return [*map(type_name, self.params.types or ()), *written_definitions(AnnotationFolder(self.annotation).types)]

    def write_facts(self, stage: str, facts: dict[str, Any]) -> None:
        self.outputs.add(f"stages/{stage}.json")
        write_json(self.processed / f"stages/{stage}.json", facts)
