"""A scan as a workbook or a CSV file: ranked documents, their sentences, what was not read, and personal data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sensicorpus.detectors.examining import Examined
from sensicorpus.formats.documents import NOTHING_TO_READ
from sensicorpus.formats.reasons import EXPLANATIONS
from sensicorpus.support.sheet_writing import write_sheet, write_workbook

WIDTHS = {"rank": 6, "file": 40, "attachment": 24, "page": 6, "type": 16, "score": 7, "flagged": 8, "text": 100}
SHEETS = {
    "Documents": ["rank", "file", "attachment", "type", "score", "flagged"],
    "Sentences": ["rank", "file", "attachment", "page", "type", "score", "text"],
    "Not read": ["file", "attachment", "page", "type", "text"],
    "Personal data": ["rank", "file", "attachment", "page", "type", "text"],
    "What to expect": ["type", "text"],
}
Row = dict[str, str]


class _Entry(NamedTuple):
    order: tuple[bool, float]
    place: Row
    rows: dict[str, list[Row]]


class Listing:
    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self._promises: dict[str, str] = {}

    def add(self, examined: Sequence[Examined], personal: Sequence[list[tuple[int | None, str, str]]]) -> None:
        for document, details in zip(examined, personal, strict=True):
            self._promises |= {type: finding.promise for type, finding in document.findings.items()}
            best = max(finding.probability for finding in (document.flagged or document.findings).values())
            place = {"file": document.name, "attachment": document.read.document.name}
            self._entries.append(_Entry((not document.flagged, -best), place, _rows(document, details)))

    def write(self, path: Path) -> None:
        """Flagged documents come first. A CSV file has the sheets one below the other, named in its first column."""
        sheets: dict[str, list[Row]] = {name: [] for name in SHEETS}
        for rank, entry in enumerate(sorted(self._entries, key=lambda entry: entry.order), 1):
            for name, rows in entry.rows.items():
                sheets[name] += [entry.place | {"rank": str(rank)} | row for row in rows]
        sheets["What to expect"] = [{"type": type, "text": words} for type, words in self._promises.items()]
        if path.suffix.lower() == ".csv":
            lines = ([name, *(row.get(column, "") for column in WIDTHS)] for name in SHEETS for row in sheets[name])
            write_sheet(path, {"section": 14} | WIDTHS, lines)
        else:
            write_workbook(
                path,
                {
                    name: (
                        {column: WIDTHS[column] for column in columns},
                        [[row[c] for c in columns] for row in sheets[name]],
                    )
                    for name, columns in SHEETS.items()
                },
            )


def _rows(document: Examined, details: list[tuple[int | None, str, str]]) -> dict[str, list[Row]]:
    passages = {passage["start"]: passage for passage in document.read.passages}
    share = document.read.not_in_english() if document.problems else ""
    findings = sorted(document.findings.items(), key=lambda pair: (not pair[1].flagged, -pair[1].probability))
    return {
        "Documents": [
            {"type": type, "score": f"{finding.probability:.3f}", "flagged": "yes" if finding.flagged else "no"}
            for type, finding in findings
            if passages
        ],
        "Sentences": [
            {
                "page": _page(passages[start]["page"]),
                "type": type,
                "score": f"{chance:.3f}",
                "text": passages[start]["original"],
            }
            for type, finding in findings
            for start, _, chance in finding.passages
        ],
        "Not read": [
            {"page": _page(page), "type": reason, "text": f"{EXPLANATIONS.get(reason, '')} {detail}".strip()}
            for page, reason, detail in document.read.document.drops
            if reason not in NOTHING_TO_READ
        ]
        + [{"page": "", "type": "other_language", "text": f"{share} are not in English."}] * bool(share),
        "Personal data": [
            {"page": _page(page), "type": kind, "text": words} for page, kind, words in dict.fromkeys(details)
        ],
    }


def _page(number: int | None) -> str:
    return str(number or "")
