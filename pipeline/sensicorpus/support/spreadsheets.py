"""Read a table as people save it (CSV with any common separator, TSV, xlsx, under a title), and write one safely."""

import csv
import datetime
import io
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from sensicorpus.support.decoding import decode
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.files import atomic

MAX_MEGABYTES, HEADER_WITHIN_ROWS = 200, 30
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
    rows: list[tuple[int, dict[str, str]]]  # the line number, and the cells by key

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
    if not path.is_file():
        raise SensicorpusError(f"{path} does not exist.")
    if path.stat().st_size > MAX_MEGABYTES << 20:
        raise SensicorpusError(f"{path.name} is larger than {MAX_MEGABYTES} MB, the limit for a spreadsheet.")
    try:
        if zipfile.is_zipfile(path):
            headers = _workbook_headers(path, required)
        else:
            headers = [header for lines in _delimited(path) if (header := _find_header(lines, required))]
        if headers:
            _, number, cells, rest = min(headers, key=lambda header: header[:2])
            return _sheet(path, cells, number, rest)
    except csv.Error as error:
        raise SensicorpusError(f"{path.name} cannot be read as CSV or TSV: {error}") from error
    wanted = f" with {listing(repr(name) for name in required)} and" if required else " with"
    raise SensicorpusError(f"{path.name} has no header row{wanted} at least two columns. Is it CSV, TSV or xlsx?")


def _find_header(lines: Iterator[Line], required: Collection[str]) -> Header | None:
    top = list(islice((line for line in lines if any(line[1])), HEADER_WITHIN_ROWS))
    candidates = []
    for at, (number, cells) in enumerate(top):
        names = {key(cell) for cell in cells if cell}
        if len(names) > 1 and names.issuperset(required):
            has_blank_corner = not cells[0] and not at
            rank = 0 if required else -sum(map(bool, cells)) - has_blank_corner
            candidates.append((rank, number, cells, chain(top[at + 1 :], lines)))
    return min(candidates, key=lambda header: header[:2], default=None)


def _workbook_headers(path: Path, required: Collection[str]) -> list[Header]:
    """That of the sheet which the workbook opens on or, if it has none, of the one visible sheet that has."""
    headers = {}
    for title, is_active, lines in _worksheets(path):
        if header := _find_header(lines, required):
            if is_active:
                return [header]
            headers[title] = header
    if len(headers) > 1:
        raise SensicorpusError(
            f"{path.name}: any of the sheets {listing(headers)} could be meant. Save it with that one open."
        )
    return list(headers.values())


def _sheet(path: Path, header: list[str], header_line: int, lines: Iterator[Line]) -> Sheet:
    keys = [key(name) for name in header]
    sheet = Sheet(path, {name: cell for name, cell in zip(keys, header, strict=True) if name}, [])
    if repeated := {name for name in keys if name and keys.count(name) > 1}:
        raise sheet.error(header_line, f"the header has {listing(sorted(repeated))} more than once.")
    for number, cells in lines:
        if cells and cells[-1].endswith(_END):
            if cells == [_END]:
                break
            raise SensicorpusError(
                f"{path.name}: the quote mark before '{cells[-1][:20].splitlines()[0]}' is never closed."
            )
        if any(cells[len(header) :]):
            raise sheet.error(number, f"it has {len(cells)} cells, but the header has {len(header)}.")
        if any(cells) and cells != header:
            row = dict(zip(keys, cells + [""] * len(keys), strict=False))
            sheet.rows.append((number, {name: row[name] for name in sheet.columns}))
    return sheet


def _delimited(path: Path) -> Iterator[Iterator[Line]]:
    """The file as each separator would read it. Only the right one gives the header."""
    text = decode(path.read_bytes())
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
        yield ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)


def _worksheets(path: Path) -> Iterator[tuple[str, bool, Iterator[Line]]]:
    """Each visible sheet's title, whether the workbook opens on it, and its rows."""
    from openpyxl import load_workbook

    content = io.BytesIO(path.read_bytes())
    try:
        workbook = load_workbook(content, read_only=True, data_only=True)
        worksheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        for sheet in worksheets:
            sheet.reset_dimensions()  # some programs state too few rows
        tables = [[list(map(_cell_text, row)) for row in sheet.iter_rows(values_only=True)] for sheet in worksheets]
    except Exception as error:  # a damaged workbook raises almost any class
        raise SensicorpusError(
            f"{path.name} is damaged, or is not an xlsx file. Save it again as xlsx or CSV."
        ) from error
    for sheet, rows in zip(worksheets, tables, strict=True):
        yield sheet.title, sheet is workbook.active, enumerate(rows, 1)


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def write_sheet(path: Path, widths: dict[str, int], rows: Iterable[list[str]]) -> None:
    """An xlsx, TSV or CSV file in which no cell can run as a formula. `widths` names the columns."""
    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise SensicorpusError(f"{path.name} must end in .xlsx, .csv or .tsv.")
    with atomic(path) as draft:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(draft, widths, rows)
            return
        with draft.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles accents
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            writer.writerow(widths)
            writer.writerows(["'" * cell.lstrip().startswith(tuple("=+-@")) + cell for cell in row] for row in rows)


def _write_workbook(path: Path, widths: dict[str, int], rows: Iterable[list[str]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    workbook = Workbook()
    worksheet, wrapped = workbook.active, Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate([list(widths), *rows], 1):
        for column, text in enumerate(row, 1):
            cell = worksheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            cell.data_type, cell.alignment, cell.number_format = "s", wrapped, "@"
    for cell, width in zip(worksheet[1], widths.values(), strict=True):
        cell.font = Font(bold=True)
        worksheet.column_dimensions[cell.column_letter].width = width
    worksheet.freeze_panes = "A2"
    workbook.save(path)
