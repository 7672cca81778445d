"""The Parquet tables that stages hand to one another, and a writer whose bytes do not depend on batching."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from sensicorpus.support.files import atomic

STRING, INT, BOOL, LABEL = pa.string(), pa.int64(), pa.bool_(), pa.int64()
STRINGS = pa.list_(STRING)


@dataclass(frozen=True)
class Table:
    file: str  # within processed/CORPUS
    stage: str  # the one that writes it
    columns: Mapping[str, pa.DataType]
    batch_rows: int = 8192

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(self.columns)


METADATA = dict.fromkeys(("family", "title", "description", "date", "url"), STRING)
_SPAN = {"doc_id": STRING, "start": INT, "end": INT}
_DROP = _SPAN | {"stage": STRING, "reason": STRING, "page": INT, "detail": STRING}
_LABELS = {"doc_id": STRING, "type": STRING, "label": LABEL}
_SENTENCE = {"sentence_id": STRING} | _SPAN | {"text": STRING, "tokens": STRINGS}
_SENTENCE |= {"page": INT, "ocr": BOOL, "redacted": BOOL, "masked": STRINGS}
# `text` is what a release holds. Annotators read `shown`, which keeps people's names, and `original` masks nothing.
_SENTENCE |= {"shown": STRING, "original": STRING}
# `row` keys a kept sentence. Its id cannot, since the thesis preset keeps repeats.
_PLACE = {"row": INT, "sentence_id": STRING, "doc_id": STRING, "group_id": STRING, "split": STRING}
_VOTES = {"votes_sensitive": INT, "votes_not_sensitive": INT}

# A file is either on disk (`path`) or came out of an archive (`content`).
FILES = Table(
    "stages/files.parquet",
    "download",
    {"doc_id": STRING, "path": pa.binary(), "content": pa.large_binary(), "sha256": STRING}
    | {"format": STRING, "name": STRING}
    | METADATA,
    256,
)
SOURCE_LABELS = Table("stages/source-labels.parquet", "download", _LABELS)
SOURCE_SPLITS = Table("stages/source-splits.parquet", "download", {"doc_id": STRING, "split": STRING})
SOURCE_MARKS = Table("stages/source-marks.parquet", "download", _SPAN | {"type": STRING, "annotator": STRING})
DOCUMENTS = Table(
    "documents.parquet",
    "extract",
    {"doc_id": STRING, "text": pa.large_string(), "file_id": STRING, "public_id": STRING, "format": STRING}
    | {"ocr_pages": pa.list_(INT), "name": STRING, "sha256": STRING}
    | METADATA,
    256,
)
EXTRACT_DROPS = Table("stages/extract-drops.parquet", "extract", _DROP)
BOILERPLATE = Table(
    "stages/boilerplate.parquet",
    "clean",
    {"doc_id": STRING, "spans": pa.list_(pa.struct({"start": INT, "end": INT, "reason": STRING}))},
    256,
)
SEGMENTS = Table("stages/segments.parquet", "segment", _SENTENCE | {"role": STRING})
SEGMENT_DROPS = Table("stages/segment-drops.parquet", "segment", _DROP)
FILTERED = Table("stages/filtered.parquet", "filter", _SENTENCE, 2048)
FILTERED_OCCURRENCES = Table("stages/filtered-occurrences.parquet", "filter", {"sentence_id": STRING} | _SPAN)
FILTER_DROPS = Table("stages/filter-drops.parquet", "filter", _DROP)
SENTENCES = Table("sentences.parquet", "parse", _SENTENCE | {"tree": STRING, "row": INT})
OCCURRENCES = Table("occurrences.parquet", "parse", FILTERED_OCCURRENCES.columns)
DROPPED = Table("dropped.parquet", "parse", _DROP)
LABELS = Table("labels.parquet", "silver", _LABELS)
GROUPS = Table("stages/groups.parquet", "silver", {"doc_id": STRING, "group_id": STRING})
SILVER = Table("stages/silver.parquet", "silver", {"row": INT, "type": STRING, "label": LABEL})
SILVER_EXCLUDED = Table(
    "stages/silver-excluded.parquet", "silver", {"sentence_id": STRING, "type": STRING, "reason": STRING}
)
# The votes that marked spans and redactions imply.
MARKED = Table(
    "stages/marked.parquet", "silver", {"annotator": STRING, "type": STRING, "sentence_id": STRING, "label": LABEL}
)
EXCLUDED = Table("excluded.parquet", "split", SILVER_EXCLUDED.columns)
DOCUMENT_SPLITS = Table("splits.parquet", "split", {"doc_id": STRING, "group_id": STRING, "split": STRING})
PLACES = Table("stages/places.parquet", "split", _PLACE | {"fold": INT, "is_twin": BOOL})
SILVER_SETS = Table("stages/silver-sets.parquet", "split", _PLACE | {"type": STRING, "label": LABEL})
GOLDEN_SETS = Table("stages/golden-sets.parquet", "golden", {**SILVER_SETS.columns, **_VOTES})
WITHHELD = Table("withheld.parquet", "export", {"sentence_id": STRING, "reason": STRING})

_RELEASED = {"sentence_id": STRING, "doc_id": STRING, "text": STRING, "tokens": STRINGS, "tree": STRING}
_RELEASED |= {"label": LABEL, "group_id": STRING, "redacted": BOOL}
_RESAMPLING = {"fold": INT, "weight": pa.float64()}
RELEASE_SCHEMAS = {"silver": pa.schema(_RELEASED | _RESAMPLING), "golden": pa.schema(_RELEASED | _VOTES | _RESAMPLING)}


def written_by(stage: str) -> list[Table]:
    return [table for table in globals().values() if isinstance(table, Table) and table.stage == stage]


def with_columns(table: pa.Table, **columns: pa.Array) -> pa.Table:
    for name, column in columns.items():
        table = table.append_column(name, column)
    return table


class Writer:
    """Takes rows in batches of any size and writes row groups of one size."""

    def __init__(self, sink: IO[bytes], schema: pa.Schema, batch_rows: int = 8192) -> None:
        self.rows = 0
        self._file = pq.ParquetWriter(sink, schema, compression="zstd")
        self._batch_rows = batch_rows
        self._waiting: list[pa.Table] = []

    def add(self, batch: pa.Table) -> None:
        if not len(batch):
            return
        schema = self._file.schema
        self._waiting.append(batch.select(schema.names).cast(schema))
        full_groups = (self.rows % self._batch_rows + len(batch)) // self._batch_rows
        self.rows += len(batch)
        if full_groups:
            self.flush(full_groups * self._batch_rows)

    def add_rows(self, rows: Iterable[Mapping[str, Any]]) -> None:
        self.add(pa.Table.from_pylist(list(rows), self._file.schema))

    def add_frame(self, frame: Any) -> None:
        self.add(pa.Table.from_pandas(frame, self._file.schema, preserve_index=False))

    def flush(self, rows: int | None = None) -> None:
        waiting = pa.concat_tables(self._waiting) if self._waiting else self._file.schema.empty_table()
        rows = len(waiting) if rows is None else rows
        for start in range(0, rows, self._batch_rows):
            self._file.write_table(waiting.slice(start, self._batch_rows).combine_chunks())
        self._waiting = [waiting.slice(rows)]

    def close(self) -> None:
        with self._file:
            self.flush()

    def abandon(self) -> None:
        with suppress(OSError):
            self._file.close()


@contextmanager
def write_table(path: Path, schema: pa.Schema, batch_rows: int = 8192) -> Iterator[Writer]:
    with atomic(path) as draft, draft.open("wb") as file:
        writer = Writer(file, schema, batch_rows)
        try:
            yield writer
        except BaseException:
            writer.abandon()
            raise
        writer.close()


def read_batches(path: Path, batch_rows: int, columns: list[str] | None = None) -> Iterator[pa.Table]:
    # Row group by row group: Arrow's own iterator holds on to everything that it has read.
    with pq.ParquetFile(path) as file:
        for number in range(file.num_row_groups):
            for batch in file.read_row_group(number, columns).to_batches(batch_rows):
                yield pa.Table.from_batches([batch])
