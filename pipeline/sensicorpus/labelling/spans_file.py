"""Read marked spans: a table of them, or an export of doccano or Label Studio."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sensicorpus.core.ids import type_key, type_name
from sensicorpus.labelling.labels_file import refuse_slips
from sensicorpus.support.decoding import decode
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.spreadsheets import MAX_MEGABYTES, read_sheet

_QUOTE_COLUMNS = ("quote", "text", "words", "quoted_words", "span", "span_text")
_NAME_KEYS = ("document", "doc_id", "file", "filename", "file_name", "name", "path")


@dataclass(frozen=True)
class Drawn:
    """A span, by its offsets, its words or both."""

    where: str  # for a message
    type: str
    offsets: tuple[int, int] | None
    quote: str = ""


@dataclass
class Reading:
    """One annotator's reading of one whole document. An export may give its text in place of its name."""

    document: str
    annotator: str
    where: str
    text: str | None = None
    spans: list[Drawn] = field(default_factory=list)


@dataclass(frozen=True)
class SpansFile:
    types: list[str]
    readings: list[Reading]


def read_spans(path: Path, types: list[str] | None = None) -> SpansFile:
    """`types` picks among the file's types, and fixes their spelling and order."""
    readings = _export(path) if path.suffix.lower() in (".json", ".jsonl") else _table(path, types or [])
    offered = {type_key(span.type): type_name(span.type) for reading in readings[::-1] for span in reading.spans[::-1]}
    chosen = {type_key(type): type_name(type) for type in types or sorted(offered.values())}
    if not chosen.keys() & offered.keys():
        raise SensicorpusError(f"{path.name} has no span of {listing(chosen.values()) if types else 'any type'}.")
    for reading in readings:
        kept = (span for span in reading.spans if type_key(span.type) in chosen)
        reading.spans = [replace(span, type=chosen[type_key(span.type)]) for span in kept]
    return SpansFile(list(chosen.values()), readings)


def _table(path: Path, types: list[str]) -> list[Reading]:
    sheet = read_sheet(path, required=["document"])
    type_column = next((name for name in ("type", "label") if name in sheet.columns), None)
    quote_column = next((name for name in _QUOTE_COLUMNS if name in sheet.columns), "")
    if not type_column or not (quote_column or sheet.columns.keys() >= {"start", "end"}):
        raise SensicorpusError(
            f"{path.name} needs the columns document and type, with start and end or with quote. "
            f"It has: {listing(sheet.columns.values())}."
        )
    refuse_slips(sheet, [(line, row[type_column]) for line, row in sheet.rows], types)
    readings: dict[tuple[str, str], Reading] = {}
    for line, row in sheet.rows:
        where, cells, quote = (
            f"{path.name}, line {line}",
            (row.get("start", ""), row.get("end", "")),
            row.get(quote_column, ""),
        )
        if not row["document"]:
            raise sheet.error(line, "the row names no document.")
        who = row.get("annotator", "").casefold()
        reading = readings.setdefault((row["document"], who), Reading(row["document"], who, where))
        if any(cells) or quote:
            if not any(map(str.isalnum, row[type_column])):
                raise sheet.error(line, "the span has no type.")
            reading.spans.append(Drawn(where, row[type_column], _offsets(*cells, where) if any(cells) else None, quote))
        elif row[type_column]:
            raise sheet.error(line, "the row has a type but no span. For a clean document, leave the type blank too.")
    return list(readings.values())


def _offsets(start: object, end: object, where: str) -> tuple[int, int]:
    written = [str(offset).removesuffix(".0") for offset in (start, end)]
    if not all(offset.isdecimal() and len(offset) < 12 for offset in written) or int(written[0]) >= int(written[1]):
        raise SensicorpusError(f"{where}: '{start}' to '{end}' is no span. Give two whole numbers, the smaller first.")
    return int(written[0]), int(written[1])


def _export(path: Path) -> list[Reading]:
    if not path.is_file() or path.stat().st_size > MAX_MEGABYTES << 20:
        raise SensicorpusError(f"{path} does not exist, or is larger than {MAX_MEGABYTES} MB.")
    text, where = decode(path.read_bytes()), path.name
    readings: list[Reading] = []
    try:
        is_list = text.lstrip().startswith("[")
        for number, item in enumerate(json.loads(text) if is_list else text.split("\n"), 1):
            where = f"{path.name}, {'task' if is_list else 'line'} {number}"
            if is_list or item.strip():
                record: Any = item if is_list else json.loads(item)
                readings += (
                    _label_studio(record, where)
                    if "annotations" in record and "data" in record
                    else [_doccano(record, where)]
                )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SensicorpusError(f"{where} is not as doccano or Label Studio writes it: {problem}.") from error
    return readings


def _name(record: dict[str, Any]) -> str:
    fields = {**(record.get("meta") or {}), **record}
    return next((str(fields[name]) for name in _NAME_KEYS if fields.get(name)), "")


def _doccano(record: dict[str, Any], where: str) -> Reading:
    reading = Reading(_name(record), "", where, str(record["text"] if "text" in record else record["data"]))
    for span in record[next((name for name in ("entities", "labels") if name in record), "label")]:
        if isinstance(span, dict):  # with relations, or Label Studio's JSON-MIN
            span = (
                (span["start_offset"], span["end_offset"], span["label"])
                if "start_offset" in span
                else (span["start"], span["end"], span["labels"][0])
            )
        start, end, type = span
        reading.spans.append(Drawn(where, str(type), _offsets(start, end, where)))
    return reading


def _label_studio(task: dict[str, Any], where: str) -> Iterator[Reading]:
    """A task that nobody has finished was not read."""
    latest = {}
    for annotation in sorted(task["annotations"], key=lambda annotation: annotation.get("updated_at") or ""):
        who = annotation.get("completed_by", "")
        latest[str(who["id"] if isinstance(who, dict) else who)] = annotation
    for who, annotation in latest.items():
        if not annotation.get("was_cancelled"):
            values = [result["value"] for result in annotation["result"] if "start" in result.get("value", ())]
            spans = [
                Drawn(where, str(type), _offsets(value["start"], value["end"], where), str(value.get("text") or ""))
                for value in values
                for type in value["labels"]
            ]
            yield Reading(_name(task["data"]), f"label-studio-{who}", where, str(task["data"]["text"]), spans)
