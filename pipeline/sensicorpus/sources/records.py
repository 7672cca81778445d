"""The rows of a load file or of a table of texts, one at a time: Concordance DAT, CSV, xlsx, JSON Lines or Parquet."""

import json
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from sensicorpus.support.decoding import decoded_lines
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.spreadsheets import Line, Sheet, cell_text, sheet_of, stream_sheet

ENDINGS = (".dat", ".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".parquet")
KEYS_WITHIN_LINES = 1000  # of JSON, where a record may lack some
# A load file's quote mark, and the separators that go with it.
_CONCORDANCE = {"þ": "\x14¶", "^": "|"}


def read_records(path: Path, required: Collection[str] = ()) -> Sheet:
    """`required` helps to find the header of a spreadsheet."""
    if path.suffix.lower() == ".parquet":
        lines = _parquet(path)
    elif path.suffix.lower() in (".jsonl", ".ndjson"):
        lines = _json_lines(path)
    elif path.suffix.lower() != ".xlsx" and (dialect := _concordance_dialect(path)):
        lines = _concordance(path, *dialect)
    else:
        return _spreadsheet(path, required)
    number, header = next(lines)
    return sheet_of(path, header, number, lines)


def _spreadsheet(path: Path, required: Collection[str]) -> Sheet:
    try:
        return stream_sheet(path, required, fewest_columns=1)
    except SensicorpusError:
        return stream_sheet(path, fewest_columns=1)  # so that the message can list the columns that it does have


def _concordance_dialect(path: Path) -> tuple[str, str] | None:
    header = next((line.strip() for line in decoded_lines(path) if line.strip()), "")
    for quote, separators in _CONCORDANCE.items():
        if header.startswith(quote):
            return next((separator for separator in separators if separator in header), separators[0]), quote
    return ("\x14", "þ") if "\x14" in header else None


def _concordance(path: Path, separator: str, quote: str) -> Iterator[Line]:
    """Unlike CSV it has no escapes, and its quote mark is a letter of Icelandic, so only the separator counts."""
    record: list[str] = []
    width, fields = 0, 1
    for number, line in enumerate(decoded_lines(path), 1):
        if not record and not line.strip("\r\n \x1a"):
            continue
        record.append(line)
        fields += line.count(separator)
        if fields < width or not _is_closed("".join(record).rpartition(separator)[2].rstrip("\r\n"), quote):
            continue  # a field holds a real line break
        cells = "".join(record).rstrip("\r\n").split(separator)
        if width and fields != width:
            raise SensicorpusError(
                f"{path.name}, line {number}: the record has {fields} fields, but the header has {width}."
            )
        yield number, [cell.removeprefix(quote).removesuffix(quote).replace("®", "\n") for cell in cells]
        width, record, fields = fields, [], 1
    if record:
        raise SensicorpusError(f"{path.name}: its last record is cut short.")


def _is_closed(field: str, quote: str) -> bool:
    return not field.startswith(quote) or (len(field) > 1 and field.endswith(quote))


def _json_lines(path: Path) -> Iterator[Line]:
    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(decoded_lines(path), 1):
            try:
                if line.strip():
                    yield number, dict(json.loads(line).items())
            except (ValueError, AttributeError, RecursionError) as error:
                raise SensicorpusError(f"{path.name}, line {number}: it is not a JSON object.") from error

    names = list({name: None for _, record in islice(records(), KEYS_WITHIN_LINES) for name in record})
    yield 0, names
    for number, record in records():
        yield number, [cell_text(record.get(name)).encode(errors="replace").decode() for name in names]


def _parquet(path: Path) -> Iterator[Line]:
    try:
        with pq.ParquetFile(path) as file:
            yield 0, file.schema_arrow.names
            rows = (row for batch in file.iter_batches(256) for row in batch.to_pylist())
            yield from enumerate(([*map(cell_text, row.values())] for row in rows), 1)
    except pa.ArrowInvalid as error:
        raise SensicorpusError(f"{path.name} is damaged, or is not a Parquet file: {error}") from error
