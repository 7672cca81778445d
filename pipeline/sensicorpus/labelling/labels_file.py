"""Read a labels file, wide or long, and match its rows to documents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath

from sensicorpus.core.ids import type_name
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.spreadsheets import Sheet, key, read_sheet, yes_or_no

METADATA_COLUMNS = ("family", "title", "description", "date", "url")


@dataclass
class Entry:
    document: str
    labels: dict[str, int] = field(default_factory=dict)  # only the types that were judged
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class LabelsFile:
    types: list[str]
    entries: list[Entry]


@cache
def type_key(written: str) -> str:
    return key(type_name(written))


def read_labels(path: Path, types: list[str] | None = None) -> LabelsFile:
    """`types` picks among the file's types, and fixes their spelling and order."""
    sheet = read_sheet(path, required=["document"])
    offered = {name: sheet.columns[name] for name in sheet.columns if name not in ("document", *METADATA_COLUMNS)}
    label_column = next((name for name in ("label", "labels") if name in offered), None)
    if label_column and _holds_answers(sheet, label_column):
        label_column = None  # a wide file whose one type is called "label"
    if label_column:
        named = [label for _, row in sheet.rows for label in _split_labels(row[label_column])]
        offered = {type_key(label): label for label in sorted(named, key=lambda name: (name.casefold(), name))[::-1]}
        offered = dict(reversed(offered.items()))
    chosen = _choose(sheet, offered, types)
    entries: dict[str, Entry] = {}
    for line, row in sheet.rows:
        if not row["document"]:
            raise sheet.error(line, "the row names no document.")
        entry = entries.setdefault(row["document"], Entry(row["document"]))
        entry.metadata |= {name: row[name] for name in METADATA_COLUMNS if row.get(name)}
        if label_column:
            given = {type_key(label) for label in _split_labels(row[label_column])}
            entry.labels = {type: int(name in given) | entry.labels.get(type, 0) for name, type in chosen.items()}
        else:
            _add_answers(sheet, line, row, chosen, entry)
    return LabelsFile(list(chosen.values()), list(entries.values()))


def _split_labels(cell: str) -> list[str]:
    return [label.strip() for label in re.split("[;,|]", cell) if re.search(r"[^\W_]", label)]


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


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\\", "/").removeprefix("./")


class DocumentNames:
    """Finds the document that a typed name means: whatever its letter case, and with or without folder and ending."""

    _SPELLINGS: tuple[Callable[[str], str], ...] = (
        str,
        _loosely,
        lambda doc_id: re.sub(r"\.\w+$", "", _loosely(doc_id)),
        lambda doc_id: PurePosixPath(_loosely(doc_id)).name,
        lambda doc_id: PurePosixPath(_loosely(doc_id)).stem,
    )

    def __init__(self, doc_ids: Iterable[str]) -> None:
        self._doc_ids = list(doc_ids)
        self._indexes: dict[int, dict[str, list[str]]] = {}

    def find(self, name: str) -> str | None:
        parts = _loosely(name).split("/")
        attempts = [(0, name), *((level, _loosely(name)) for level in range(1, len(self._SPELLINGS)))]
        attempts += [(1, "/".join(parts[start:])) for start in range(1, len(parts))]  # typed with the folders above
        for level, spelling in attempts:
            if matches := self._index(level).get(spelling):
                if len(matches) > 1:
                    raise SensicorpusError(f"'{name}' could mean {listing(matches)}. Give its whole path and ending.")
                return matches[0]
        return None

    def _index(self, level: int) -> dict[str, list[str]]:
        if level not in self._indexes:
            self._indexes[level] = defaultdict(list)
            for doc_id in self._doc_ids:
                self._indexes[level][self._SPELLINGS[level](doc_id)].append(doc_id)
        return self._indexes[level]
