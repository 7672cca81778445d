"""Read a table as people save it (CSV with any common separator, TSV, xlsx, under a title)."""

import csv
import datetime
import io
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sensicorpus.support.decoding import decoded_lines
from sensicorpus.support.errors import SensicorpusError, listing

MAX_MEGABYTES, HEADER_WITHIN_ROWS = 200, 30
LONGEST_HEADING, LONGEST_CELL = 500, 200 << 20
_DIALECTS = ((",", '"'), (";", '"'), ("\t", '"'), ("|", '"'))  # separator and quote mark
_YES = {"1", "y", "yes", "true", "t", "x", "✓", "✔"}
_NO = {"0", "n", "no", "false", "f"}
_BLANK = {"", "na", "n/a", "#n/a", "nan", "null"}
_END = "\ue000"  # put after a file's text: an unclosed quote swallows it, as it silently swallows rows

Line = tuple[int, list[str]]
Header = tuple[int, int, list[str], Iterator[Line]]  # its rank, line number and cells, and the lines under it


@dataclass(frozen=True)
class Sheet:
    path: Path
    columns: dict[str, str]  # from `key(name)` to the name as it is written
    rows: Iterable[tuple[int, dict[str, str]]]  # the line number, and the cells by key

    def error(self, line: int, problem: str) -> SensicorpusError:
        return SensicorpusError(f"{self.path.name}, line {line}: {problem}")


def key(name: str) -> str:
    """A column's name, whatever its letter case and spacing."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def yes_or_no(cell: str) -> int | None:
    """1, 0, or None for a blank. Anything else is a ValueError."""
    answer = cell.strip().casefold()
    if answer in _BLANK:
        return None
    with suppress(ValueError):
        answer = f"{float(answer.replace(',', '.')):g}"  # 1.00 and 1,0 are 1
    if answer not in _YES and answer not in _NO:
        raise ValueError(f"'{cell}' is neither yes nor no")
    return int(answer in _YES)


def read_sheet(path: Path, required: Collection[str] = ()) -> Sheet:
    """The rows under the header: the first line with every `required` column or, if none is, with the most cells."""
    if path.is_file() and path.stat().st_size > MAX_MEGABYTES << 20:
        raise SensicorpusError(f"{path.name} is larger than {MAX_MEGABYTES} MB, the limit for a spreadsheet.")
    sheet = stream_sheet(path, required)
    return replace(sheet, rows=[(line, {name: cell.strip() for name, cell in row.items()}) for line, row in sheet.rows])


def stream_sheet(path: Path, required: Collection[str] = (), fewest_columns: int = 2) -> Sheet:
    """Like `read_sheet`, for a file of any size. Its rows can be gone through once, and keep their spaces."""
    if not path.is_file():
        raise SensicorpusError(f"{path} does not exist.")

    def find_header(lines: Iterator[Line]) -> Header | None:
        return _find_header(lines, required, fewest_columns)

    if zipfile.is_zipfile(path):
        headers = _workbook_headers(path, find_header)
    else:
        headers = [header for dialect in _DIALECTS if (header := find_header(_delimited(path, *dialect)))]
    if not headers:
        wanted = f" with {listing(repr(name) for name in required)} and" if required else " with"
        raise SensicorpusError(f"{path.name} has no header row{wanted} at least two columns. Is it CSV, TSV or xlsx?")
    _, number, cells, rest = min(headers, key=lambda header: header[:2])
    return sheet_of(path, cells, number, rest)


def _find_header(lines: Iterator[Line], required: Collection[str], fewest_columns: int) -> Header | None:
    top = list(islice((line for line in lines if any(map(str.strip, line[1]))), HEADER_WITHIN_ROWS))
    candidates = []
    for at, (number, cells) in enumerate(top):
        names = {key(cell) for cell in cells if cell.strip()}
        if len(names) >= fewest_columns and names.issuperset(required) and max(map(len, cells)) <= LONGEST_HEADING:
            has_blank_corner = not cells[0] and not at
            rank = 0 if required and len(names) > 1 else -sum(map(bool, cells)) - has_blank_corner + len(required) * 2
            candidates.append((rank, number, cells, chain(top[at + 1 :], lines)))
    return min(candidates, key=lambda header: header[:2], default=None)


def _workbook_headers(path: Path, find_header: Callable[[Iterator[Line]], Header | None]) -> list[Header]:
    """That of the sheet which the workbook opens on or, if it has none, of the one visible sheet that has."""
    headers = {}
    for title, is_active, lines in _worksheets(path):
        if header := find_header(lines):
            if is_active:
                return [header]
            headers[title] = header
    if len(headers) > 1:
        raise SensicorpusError(
            f"{path.name}: any of the sheets {listing(headers)} could be meant. Save it with that one open."
        )
    return list(headers.values())


def sheet_of(path: Path, header: list[str], header_line: int, lines: Iterator[Line]) -> Sheet:
    keys = [key(name) for name in header]

    def rows() -> Iterator[tuple[int, dict[str, str]]]:
        for number, cells in lines:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    break
                raise SensicorpusError(
                    f"{path.name}: the quote mark before '{cells[-1][:20].splitlines()[0]}' is never closed."
                )
            if any(map(str.strip, cells[len(header) :])):
                raise sheet.error(number, f"it has {len(cells)} cells, but the header has {len(header)}.")
            if any(map(str.strip, cells)) and cells != header:
                row = dict(zip(keys, cells + [""] * len(keys), strict=False))
                yield number, {name: row[name] for name in sheet.columns}

    sheet = Sheet(path, {name: cell.strip() for name, cell in zip(keys, header, strict=True) if name}, rows())
    if repeated := {name for name in keys if name and keys.count(name) > 1}:
        raise sheet.error(header_line, f"the header has {listing(sorted(repeated))} more than once.")
    return sheet


def _delimited(path: Path, separator: str, quote: str) -> Iterator[Line]:
    """The file as one separator would read it. Only the right one gives the header."""
    csv.field_size_limit(LONGEST_CELL)
    lines = chain(decoded_lines(path), ["\n", _END])
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader)
    except csv.Error as error:
        raise SensicorpusError(f"{path.name} cannot be read as CSV or TSV: {error}") from error


def _worksheets(path: Path) -> Iterator[tuple[str, bool, Iterator[Line]]]:
    """Each visible sheet's title, whether the workbook opens on it, and its rows."""
    from openpyxl import load_workbook

    def rows(sheet: Any) -> Iterator[Line]:
        with _as_workbook(path):
            sheet.reset_dimensions()  # some programs state too few rows
            yield from enumerate(([*map(cell_text, row)] for row in sheet.iter_rows(values_only=True)), 1)

    with _as_workbook(path):
        workbook = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, sheet is workbook.active, rows(sheet)


@contextmanager
def _as_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a damaged workbook raises almost any class
        raise SensicorpusError(
            f"{path.name} is damaged, or is not an xlsx file. Save it again as xlsx or CSV."
        ) from error


def cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, list):
        return ";".join(map(cell_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
