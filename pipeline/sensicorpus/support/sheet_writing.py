"""Write a table for people to open, in which no cell can run as a formula."""

import csv
from collections.abc import Iterable
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic


def write_sheet(
    path: Path, widths: dict[str, int], rows: Iterable[list[str]], choices: dict[str, list[str]] | None = None
) -> None:
    """An xlsx, TSV or CSV file. `widths` names the columns, and `choices` gives some of them a list to pick from."""
    if path.suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise SensicorpusError(f"{path.name} must end in .xlsx, .csv or .tsv.")
    with atomic(path) as draft:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(draft, widths, rows, choices or {})
            return
        with draft.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles accents
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            writer.writerow(widths)
            writer.writerows(["'" * cell.lstrip().startswith(tuple("=+-@")) + cell for cell in row] for row in rows)


def _write_workbook(
    path: Path, widths: dict[str, int], rows: Iterable[list[str]], choices: dict[str, list[str]]
) -> None:
    workbook = Workbook()
    worksheet, wrapped = workbook.active, Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate([list(widths), *rows], 1):
        for column, text in enumerate(row, 1):
            cell = worksheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub(" ", text))
            cell.data_type, cell.alignment, cell.number_format = "s", wrapped, "@"
    for cell, width in zip(worksheet[1], widths.values(), strict=True):
        cell.font = Font(bold=True)
        worksheet.column_dimensions[cell.column_letter].width = width
        if cell.value in choices:
            validation = DataValidation("list", formula1=f'"{",".join(choices[cell.value])}"', allow_blank=True)
            validation.add(f"{cell.column_letter}2:{cell.column_letter}{max(worksheet.max_row, 2)}")
            worksheet.add_data_validation(validation)
    worksheet.freeze_panes = "A2"
    workbook.save(path)
