"""Every sentence of a new text. Nothing is filtered out, since a leak can be short or stand in a signature."""

from pathlib import Path
from typing import Any, NamedTuple

from sensicorpus.formats.documents import HIDDEN_TEXT, NOTHING_TO_READ, Document
from sensicorpus.formats.extraction import ExtractOptions
from sensicorpus.formats.parts import Part, placed
from sensicorpus.text.boilerplate import find_boilerplate
from sensicorpus.text.language import is_other_language
from sensicorpus.text.page_numbers import PageNumbers
from sensicorpus.text.personal.headers import name_lines
from sensicorpus.text.reasons import OTHER_LANGUAGE, SUBJECT_LABEL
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


class Read(NamedTuple):
    """A file, or a document inside one."""

    file: str
    document: Document
    passages: list[dict[str, Any]]

    @property
    def name(self) -> str:
        return self.file + self.document.suffix

    @property
    def text(self) -> str:
        return self.document.text

    def not_in_english(self) -> str:
        """The detectors know only English, so a low score says nothing of a passage in another language."""
        count = sum(each["part"] == OTHER_LANGUAGE or is_other_language(each["original"]) for each in self.passages)
        return f"{count} of {len(self.passages)} passages" if count else ""

    def problems(self) -> list[str]:
        share = self.not_in_english()
        foreign = [f"not in English, so it could not be judged: {self.name}: {share}"] if share else []
        return unread_parts(self.file, self.document) + foreign


def read_parts(options: ExtractOptions, kinds: frozenset[str], parts: list[tuple[str, Part]]) -> list[Read]:
    """Each part comes with the name that its file is shown under."""
    found = []
    for name, part in parts:
        for document in placed(part.extract(options), part.suffix):
            pages = PageNumbers(document.text, document.format)
            own = [passage | {"page": pages.at(passage["start"])} for passage in passages(document.text, kinds)]
            found.append(Read(name, document, own))
    return found


def shown_name(path: Path) -> str:
    return str(path).encode(errors="backslashreplace").decode()
