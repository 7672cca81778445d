"""Write a table for people to open, in which no cell can run as a formula."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic

MOST_ROWS = 1_048_576


def write_sheet(
    path: Path, widths: dict[str, int], rows: Iterable[list[str]], choices: dict[str, list[str]] | None = None
) -> None:
    """An xlsx, TSV or CSV file. `widths` names the columns, and `choices` gives some of them a list to pick from."""
    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise SensicorpusError(f"{path.name} must end in .xlsx, .csv or .tsv.")
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"Sheet": (widths, rows)}, choices)
        return
    # Without the byte-order mark, Excel garbles accents.
    with atomic(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(widths)
        writer.writerows(["'" * cell.lstrip().startswith(tuple("=+-@")) + cell for cell in row] for row in rows)


def write_workbook(
    path: Path,
    sheets: Mapping[str, tuple[dict[str, int], Iterable[list[str]]]],
    choices: dict[str, list[str]] | None = None,
) -> None:
    """Each sheet's widths and rows, by its name."""
    workbook, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    workbook.remove(workbook.active)
    for name, (widths, rows) in sheets.items():
        worksheet = workbook.create_sheet(name)
        for number, row in enumerate([list(widths), *rows], 1):
            if number > MOST_ROWS:
                raise SensicorpusError(f"{path.name} would have more rows than Excel reads. Write a .csv file.")
            for column, text in enumerate(row, 1):
                cell = worksheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
                cell.data_type, cell.alignment, cell.number_format = "s", wrapped, "@"
        for cell, width in zip(worksheet[1], widths.values(), strict=True):
            cell.font = Font(bold=True)
            worksheet.column_dimensions[cell.column_letter].width = width
            if choices and cell.value in choices:
                validation = DataValidation("list", formula1=f'"{",".join(choices[cell.value])}"', allow_blank=True)
                validation.add(f"{cell.column_letter}2:{cell.column_letter}{max(worksheet.max_row, 2)}")
                worksheet.add_data_validation(validation)
        worksheet.freeze_panes = "A2"
    with atomic(path) as draft:
        workbook.save(draft)
