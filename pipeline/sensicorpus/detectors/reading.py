"""Every sentence of a new text. Nothing is filtered out, since a leak can be short or stand in a signature."""

from pathlib import Path
from typing import Any

from sensicorpus.formats.documents import HIDDEN_TEXT, NOTHING_TO_READ, Document
from sensicorpus.formats.extraction import ExtractOptions, extract, read_file
from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.personal.headers import name_lines
from sensicorpus.text.reasons import SUBJECT_LABEL
from sensicorpus.text.sentences import segment

PROSE = "prose"


def passages(text: str, kinds: frozenset[str]) -> list[dict[str, Any]]:
    """The sentences as the pipeline finds them, and those within boilerplate, whose `part` is its reason.

    `text` has those of the kinds masked that patterns find. The first passage also has the document's `name_lines`.
    """
    boilerplate = find_boilerplate(text)
    prose = segment(text, boilerplate, kinds=kinds)
    found = [sentence._asdict() | {"part": PROSE} for sentence in prose]
    for start, end, reason in boilerplate:
        if reason != SUBJECT_LABEL and any(map(str.isalnum, text[start:end])):
            for sentence in segment(text[start:end], [], kinds=kinds):
                found.append(
                    sentence._asdict() | {"part": reason, "start": start + sentence.start, "end": start + sentence.end}
                )
    lines = name_lines(text, boilerplate, (sentence.original for sentence in prose))
    found.sort(key=lambda passage: passage["start"])
    return [passage | {"name_lines": [] if at else lines} for at, passage in enumerate(found)]


def unread_parts(name: str, document: Document) -> list[str]:
    """What could not be read of a document, and so must not pass for clean."""
    return [
        ("holds hidden text, which may be a failed redaction" if reason in HIDDEN_TEXT else "not read, so not checked")
        + f": {name}{document.suffix}{f', page {page}' if page else ''}: {reason}{f' ({detail})' if detail else ''}"
        for page, reason, detail in document.drops
        if reason not in NOTHING_TO_READ
    ]


def read_files(
    options: ExtractOptions, kinds: frozenset[str], files: list[Path]
) -> tuple[list[dict[str, Any]], list[str]]:
    rows, unread = [], []
    for path in files:
        for document in extract(path.name, read_file(path, options), options):
            name, pages = (
                str(path).encode(errors="backslashreplace").decode(),
                PageNumbers(document.text, document.format),
            )
            place = {"doc_id": name + document.suffix}
            rows += [found | place | {"page": pages.at(found["start"])} for found in passages(document.text, kinds)]
            unread += unread_parts(name, document)
    return rows, unread
