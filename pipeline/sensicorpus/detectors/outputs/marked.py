"""Copies of flagged documents with their flagged sentences highlighted. Nothing is covered or taken out."""

import re
from collections import defaultdict
from html import escape
from pathlib import Path, PurePath

from sensicorpus.detectors.examining import Examined
from sensicorpus.detectors.outputs.marked_pdf import Mark, marked_pdf
from sensicorpus.formats.documents import ExtractOptions
from sensicorpus.support.files import atomic
from sensicorpus.support.progress import warn

NOTICE = "PROPOSALS by sensicorpus, for a person to check. The highlights hide nothing: this is not a redacted copy."
LONGEST_NAME = 60
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Proposals for {name}</title>
<style>body {{ font: 16px/1.5 sans-serif; max-width: 50em; margin: 2em auto; }}
pre {{ font: inherit; white-space: pre-wrap; }}
mark {{ background: #ffef8a; }} small {{ color: #8a4b00; }}
.notice {{ border: 2px solid #8a4b00; padding: .5em; }}</style>
<p class="notice">{notice}</p><h1>{name}</h1><p>{summary}</p><pre>{text}</pre></html>
"""


class MarkedCopies:
    def __init__(self, folder: Path, options: ExtractOptions) -> None:
        self._folder, self._options = folder, options
        folder.mkdir()
        self._names: set[str] = set()

    def write(self, document: Examined, original: Path) -> None:
        """A PDF that is inside another file gets an HTML page, like any other format."""
        marks, own = _marks(document), document.read.document
        if own.format == "pdf" and not own.suffix:
            try:
                self._save(document, "pdf", marked_pdf(original.read_bytes(), own.text, marks, NOTICE, self._options))
                return
            except (RuntimeError, OSError) as error:  # PDFium's class is one of the first
                warn(f"{document.name} could not be marked ({error}), so its text is written as a page.")
        self._save(document, "html", _page(document, marks).encode(errors="replace"))

    def _save(self, document: Examined, ending: str, content: bytes) -> None:
        """Files of different folders, and the documents within one file, may have the same name."""
        stem = re.sub(r"[^\w.-]+", "_", PurePath(document.read.file).name + document.read.document.suffix)[
            :LONGEST_NAME
        ]
        name, number = f"{stem}.proposals.{ending}", 1
        while name.casefold() in self._names:
            name = f"{stem}-{(number := number + 1)}.proposals.{ending}"
        self._names.add(name.casefold())
        with atomic(self._folder / name) as draft:
            draft.write_bytes(content)


def _marks(document: Examined) -> list[Mark]:
    notes = defaultdict(list)
    for type, finding in document.flagged.items():
        for start, end, chance in finding.passages:
            notes[start, end].append(f"{type} {chance:.2f}")
    return [Mark(start, end, f"Proposed: {', '.join(types)}") for (start, end), types in sorted(notes.items())]


def _page(document: Examined, marks: list[Mark]) -> str:
    text, pieces, position = document.text.replace("\f", "\n"), [], 0
    for start, end, note in marks:
        start = max(start, position)  # a stamp may lie within a sentence
        pieces += [
            escape(text[position:start]),
            f"<mark>{escape(text[start:end])}</mark> <small>[{escape(note)}]</small>",
        ]
        position = max(start, end)
    scores = [f"{type} {finding.probability:.2f}" for type, finding in document.flagged.items()]
    return _PAGE.format(
        name=escape(f"{document.name} {document.read.document.name}".strip()),
        notice=NOTICE,
        summary="<br>".join(map(escape, [f"Flagged for {', '.join(scores)}", *document.problems])),
        text="".join(pieces) + escape(text[position:]),
    )
