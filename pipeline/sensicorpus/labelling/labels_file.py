"""Read a labels file, wide or long."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from sensicorpus.core.ids import type_key, type_name
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.spreadsheets import Sheet, read_sheet, yes_or_no

METADATA_COLUMNS = ("family", "title", "description", "date", "url")
SLIP_LIKENESS = 0.8  # of two labels' letters


@dataclass
class Entry:
    document: str
    labels: dict[str, int] = field(default_factory=dict)  # only the types that were judged
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class LabelsFile:
    types: list[str]
    entries: list[Entry]


def read_labels(path: Path, types: list[str] | None = None) -> LabelsFile:
    """`types` picks among the file's types, and fixes their spelling and order."""
    sheet = read_sheet(path, required=["document"])
    offered = {name: sheet.columns[name] for name in sheet.columns if name not in ("document", *METADATA_COLUMNS)}
    label_column = next((name for name in ("label", "labels") if name in offered), None)
    if label_column and _holds_answers(sheet, label_column):
        label_column = None  # a wide file whose one type is called "label"
    if label_column:
        named = [label for _, row in sheet.rows for label in split_labels(row[label_column])]
        offered = {type_key(label): label for label in sorted(named, key=lambda name: (name.casefold(), name))[::-1]}
        offered = dict(reversed(offered.items()))
    chosen = _choose(sheet, offered, types)
    if label_column:
        refuse_slips(sheet, [(line, row[label_column]) for line, row in sheet.rows], types or [])
    entries: dict[str, Entry] = {}
    for line, row in sheet.rows:
        if not row["document"]:
            raise sheet.error(line, "the row names no document.")
        entry = entries.setdefault(row["document"], Entry(row["document"]))
        entry.metadata |= {name: row[name] for name in METADATA_COLUMNS if row.get(name)}
        if label_column:
            given = {type_key(label) for label in split_labels(row[label_column])}
            entry.labels = {type: int(name in given) | entry.labels.get(type, 0) for name, type in chosen.items()}
        else:
            _add_answers(sheet, line, row, chosen, entry)
    return LabelsFile(list(chosen.values()), list(entries.values()))


def split_labels(cell: str) -> list[str]:
    return [label.strip() for label in re.split("[;,|]", cell) if re.search(r"[^\W_]", label)]


def refuse_slips(sheet: Sheet, cells: list[tuple[int, str]], types: list[str]) -> None:
    """A mistyped label would make its document a negative of the type that was meant."""
    lines: dict[str, list[tuple[int, str]]] = {}
    for line, cell in cells:
        for label in split_labels(cell):
            lines.setdefault(type_key(label), []).append((line, label))
    labels, listed = list(lines), [name for name in map(type_key, types) if name in lines]
    for label in sorted(set(labels) - set(listed), key=lambda label: (len(lines[label]), label)):
        if meant := next((other for other in listed or labels if _is_slip(label, other)), None):
            (line, written), right = lines[label][0], lines[meant][0][1]
            raise sheet.error(
                line,
                f"is '{written}' a slip for '{right}'? Correct it or, if both are types, name both with --types, "
                "or under types: in params.yaml.",
            )


def _is_slip(one: str, other: str) -> bool:
    """Types that differ in a number or a lone letter, such as B5 and B6, are meant to."""
    one, other = (re.sub(r"\d|(?<![^_])[a-z](?![^_])", "", label) for label in (one, other))
    is_alike = sorted(one) == sorted(other) or SequenceMatcher(None, one, other).ratio() >= SLIP_LIKENESS
    return one != other and abs(len(one) - len(other)) <= 1 and is_alike


def _holds_answers(sheet: Sheet, column: str) -> bool:
    try:
        return bool({yes_or_no(row[column]) for _, row in sheet.rows} - {None})
    except ValueError:
        return False


def _choose(sheet: Sheet, offered: dict[str, str], types: list[str] | None) -> dict[str, str]:
    """From the file's key for each chosen type to its name in the corpus."""
    keys = {type_key(written): name for name, written in offered.items() if re.search(r"[^\W_]", written)}
    types = types or [offered[name] for name in keys.values()]
    if absent := [type for type in types if type_key(type) not in keys]:
        raise SensicorpusError(f"{sheet.path.name} has no type {listing(absent)}. It has: {listing(offered.values())}.")
    if not types:
        raise SensicorpusError(
            f"{sheet.path.name} names no type. Give it a yes/no column for each, or a 'label' column."
        )
    return {keys[type_key(type)]: type_name(type) for type in types}


def _add_answers(sheet: Sheet, line: int, row: dict[str, str], chosen: dict[str, str], entry: Entry) -> None:
    for column, type in chosen.items():
        try:
            label = yes_or_no(row[column])
        except ValueError as error:
            hint = "If that column is not a type, name the types with --types, or under types: in params.yaml."
            raise sheet.error(line, f"under '{sheet.columns[column]}', {error}. {hint}") from error
        if label is not None and entry.labels.setdefault(type, label) != label:
            raise sheet.error(line, f"an earlier row gives {entry.document} the opposite label for {type}.")
