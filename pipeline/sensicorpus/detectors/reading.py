"""Every sentence of a new text. Nothing is filtered out, since a leak can be short or stand in a signature."""

from pathlib import Path
from typing import Any

from sensicorpus.formats.documents import NOTHING_TO_READ, Document
from sensicorpus.formats.extraction import ExtractOptions, extract, read_file
from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.reasons import SUBJECT_LABEL
from sensicorpus.text.sentences import segment

PROSE = "prose"


def passages(text: str, mask: bool) -> list[dict[str, Any]]:
    """The sentences as the pipeline finds them, and those within boilerplate, whose `part` is its reason."""
    boilerplate = find_boilerplate(text)
    found = [sentence._asdict() | {"part": PROSE} for sentence in segment(text, boilerplate, mask)]
    for start, end, reason in boilerplate:
        if reason != SUBJECT_LABEL and any(map(str.isalnum, text[start:end])):
            for sentence in segment(text[start:end], [], mask):
                found.append(
                    sentence._asdict() | {"part": reason, "start": start + sentence.start, "end": start + sentence.end}
                )
    return sorted(found, key=lambda passage: passage["start"])


def unread_parts(name: str, document: Document) -> list[str]:
    """What could not be read of a document, and so must not pass for clean."""
    drops = [(page, reason) for page, reason, _ in document.drops if reason not in NOTHING_TO_READ]
    return [f"{name}{document.suffix}{f', page {page}' if page else ''}: {reason}" for page, reason in drops]


def read_files(options: ExtractOptions, mask: bool, files: list[Path]) -> tuple[list[dict[str, Any]], list[str]]:
    rows, unread = [], []
    for path in files:
        for document in extract(path.name, read_file(path, options), options):
            name, pages = (
                str(path).encode(errors="backslashreplace").decode(),
                PageNumbers(document.text, document.format),
            )
            place = {"doc_id": name + document.suffix}
            rows += [found | place | {"page": pages.at(found["start"])} for found in passages(document.text, mask)]
            unread += unread_parts(name, document)
    return rows, unread
