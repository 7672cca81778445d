"""Read any table of items by raters."""

from pathlib import Path

import pandas as pd

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.spreadsheets import read_sheet, yes_or_no

_ITEM_COLUMNS = {
    "id",
    "item",
    "item_id",
    "task",
    "document",
    "sentence",
    "sentence_id",
    "text",
    "subject",
    "unit",
    "case",
}


def read_ratings(path: Path, raters: list[str]) -> pd.DataFrame:
    """A column for each rater, with NaN for a blank. Without `raters`, columns that name the items are left out."""
    sheet = read_sheet(path)
    table = pd.DataFrame([row for _, row in sheet.rows], columns=list(sheet.columns), dtype=object)
    if raters:
        chosen = [name for name, written in sheet.columns.items() if written.casefold() in map(str.casefold, raters)]
        if len(chosen) < len(raters):
            raise SensicorpusError(f"{path.name} has only these columns: {', '.join(sheet.columns.values())}.")
    else:
        chosen = [name for name in table if name not in _ITEM_COLUMNS and not _names_items(table, name)]
    if len(chosen) < 2:
        raise SensicorpusError(f"{path.name} needs a column for each of at least two raters.")
    cells = table[chosen].rename(columns=sheet.columns)
    meanings = _meanings(pd.unique(cells.to_numpy().ravel()).tolist())
    return cells.apply(lambda column: column.map(meanings))


def _names_items(table: pd.DataFrame, name: str) -> bool:
    """Every cell differs, and most are nobody's rating."""
    if len(table) < 3 or not table[name].is_unique:
        return False
    meanings = _meanings(table[name].tolist())
    shared = table[name].isin(table.drop(columns=name).stack())
    return len(set(meanings.values())) == len(table) and shared.mean() < 0.5


def _meanings(spellings: list[str]) -> dict[str, object]:
    """One value for all spellings of a rating: yes and 1, 2 and 2,0, Low and low."""
    meanings: dict[str, object] = {}
    for spelling in spellings:
        try:
            answer = yes_or_no(spelling)
        except ValueError:
            answer = -1
        if answer is not None:
            meanings[spelling] = answer
    if -1 in meanings.values():
        try:
            return {spelling: float(spelling.replace(",", ".")) for spelling in meanings}
        except ValueError:
            return {spelling: spelling.casefold() for spelling in meanings}
    return meanings
