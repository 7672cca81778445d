"""Read any table of items by raters."""

import re
from pathlib import Path

import pandas as pd

from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.spreadsheets import Sheet, read_sheet, yes_or_no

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
_SUMMARY = re.compile(
    r"(?:grand[ _])?(?:totals?|sums?|means?|averages?|avg|median|majority|consensus):?", re.IGNORECASE
)
_REMARKS = re.compile(r"(?:remark|note|comment)s?")
LEAST_SHARED = 0.5  # of a rater's ratings are also another's, or are of the same kind


def read_ratings(path: Path, raters: list[str]) -> pd.DataFrame:
    """A column for each rater, with NaN for a blank. Without `raters`, names, sums and remarks are left out."""
    sheet = read_sheet(path)
    table = pd.DataFrame([row for _, row in sheet.rows], columns=list(sheet.columns), dtype=object)
    if len(table):
        table = table[[not _SUMMARY.fullmatch(cell) for cell in table.iloc[:, 0]]]
    if raters:
        chosen = [name for name, written in sheet.columns.items() if written.casefold() in map(str.casefold, raters)]
        if len(chosen) < len(raters):
            raise SensicorpusError(f"{path.name} has only these columns: {', '.join(sheet.columns.values())}.")
    else:
        chosen = [
            name
            for name in table
            if not (name in _ITEM_COLUMNS or _SUMMARY.fullmatch(name) or _REMARKS.fullmatch(name))
        ]
        chosen = [name for name in chosen if not _names_items(table, name)]
        chosen = [name for name in chosen if _holds_ratings(table[chosen], name)]
    if len(chosen) < 2:
        raise SensicorpusError(f"{path.name} needs a column for each of at least two raters. --raters names them.")
    cells = table[chosen].rename(columns=sheet.columns)
    _refuse_words_among_numbers(cells, sheet)
    meanings = _meanings(pd.unique(cells.to_numpy().ravel()).tolist())
    ratings = cells.apply(lambda column: column.map(meanings))
    if _ends_in_sums(ratings):
        raise sheet.error([*sheet.rows][-1][0], "it holds the sums of the rows above. Delete it, or call it Total.")
    return ratings


def _refuse_words_among_numbers(cells: pd.DataFrame, sheet: Sheet) -> None:
    """One such word would make every rating a word, with no order."""
    given = cells.stack()
    meanings = {cell: _meanings([cell]).get(cell) for cell in given.unique()}
    is_word = given.map({cell: isinstance(meaning, str) for cell, meaning in meanings.items()})
    if 0 < is_word.sum() < LEAST_SHARED * len(given) and any(cell.isdigit() for cell in meanings):
        (row, rater), word = next(iter(given[is_word].items()))
        raise sheet.error(
            [*sheet.rows][row][0], f"under '{rater}', '{word}' stands among numbers. Correct or clear it."
        )


def _ends_in_sums(ratings: pd.DataFrame) -> bool:
    if len(ratings) < 3 or not all(map(pd.api.types.is_numeric_dtype, ratings.dtypes)):
        return False
    above, last = ratings.iloc[:-1], ratings.iloc[-1]
    return bool((above.sum() == last).all() and last.max() > above.max().max())


def _holds_ratings(table: pd.DataFrame, name: str) -> bool:
    def kinds(cells: pd.Series) -> pd.Series:
        """Any number and any yes or no is of one kind, and each other word of its own."""
        kind = {cell: _meanings([cell]).get(cell) for cell in cells.unique()}
        return cells.map(
            {cell: value if isinstance(value, str | None) else "0" for cell, value in kind.items()}
        ).dropna()

    own = kinds(table[name])
    return own.empty or own.isin(kinds(table.drop(columns=name).stack())).mean() >= LEAST_SHARED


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
