"""Word's .docx files."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import qn

from sensicorpus.formats.characters import tidy
from sensicorpus.formats.documents import Document, ExtractOptions, Format, Reading, Sample, Unreadable

_PARAGRAPH, _ROW, _CELL = qn("w:p"), qn("w:tr"), qn("w:tc")
# Fallback holds a second copy of a text box, and the others hold text that the author took out.
_SKIPPED = "ancestor::*[local-name()='Fallback' or self::w:del or self::w:moveFrom]"
_LONGEST_CELL = 7


def _recognises(sample: Sample) -> bool:
    return sample.is_zip and b"word/document" in sample.data


def _read(data: bytes, options: ExtractOptions) -> Reading:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable("password")
    file = docx.Document(BytesIO(data))
    text = "\n\n".join(block for block in _blocks(file.element.body) if block.strip())
    if not text and b"word/media/" in data:
        raise Unreadable("only_pictures")
    return Reading(Document(text=tidy(text), title=file.core_properties.title if _has_properties(data) else ""))


def _has_properties(data: bytes) -> bool:
    """Without them, the library makes up a title."""
    return b"docProps/core.xml" in data


def _blocks(parent: Any) -> Iterator[str]:
    """Paragraphs in reading order, also those in tables, content controls and text boxes."""
    for element in parent:
        if element.tag == _PARAGRAPH:
            runs = [run for run in element.xpath(f".//w:r[not({_SKIPPED})]") if _paragraph_of(run) is element]
            yield "".join(run.text for run in runs)
        if element.tag == _ROW:
            cells = ["\n\n".join(_blocks(cell)) for cell in element.iterchildren(_CELL)]
            # A row of short cells is data. Longer cells are prose that a table only lays out.
            yield ("\t" if all(len(cell.split()) <= _LONGEST_CELL for cell in cells) else "\n\n").join(cells)
        else:
            yield from _blocks(element)


def _paragraph_of(run: Any) -> Any:
    return next(run.iterancestors(_PARAGRAPH))


FORMAT = Format("docx", _read, _recognises, (".docx",))
