"""PowerPoint's .ppt files, of 1997 to 2003: a page for each slide, with its notes."""

import json
import struct
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from office_oxide import Document as OfficeFile
from olefile import OleFileIO

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.shared.bars import Box
from sensicorpus.formats.shared.office_art import drawn_in, records, shape_of
from sensicorpus.formats.shared.sight import Look, Sight, paragraphs, row

# The kinds of records, as in Microsoft's [MS-PPT].
_DOCUMENT, _SLIDE_ENTRY, _COLOURS, _SLIDE_LIST, _DIRECTORY = 1000, 1011, 2032, 4080, 6002
_UNITS_IN_A_POINT = 8


def _recognises(sample: Sample) -> bool:
    return "PowerPoint Document" in sample.entries


def _read(data: bytes, options: ExtractOptions) -> Reading:
    if "EncryptedSummary" in Sample("", data).entries:
        raise Unreadable("password")
    with OfficeFile.from_bytes(data, "ppt") as file:
        content = json.loads(file.to_ir_json())
    with OleFileIO(BytesIO(data)) as ole:
        barred = dict(enumerate(map(_has_a_bar_on_text, _slides(ole.openstream("PowerPoint Document").read())), 1))
    sight, pages = Sight(), []
    for sight.page, slide in enumerate(content["sections"], 1):
        look = Look(is_hidden=slide.get("hidden", False))
        # The library does not tell which shape a text is in, so a bar on any hides them all.
        shown = _text(
            slide["elements"], look._replace(is_hidden=look.is_hidden or barred.get(sight.page, False)), sight
        )
        pages.append(paragraphs([shown, _text(slide.get("speaker_notes") or [], look, sight)]))
    return sight.reading(*pages, title=content["metadata"].get("title") or "")


def _slides(stream: bytes) -> Iterator[bytes]:
    """In their order. A quick save appends the records that have changed, and a directory of where they lie."""
    places: dict[int, int] = {}
    at_place, at, document = {}, 0, b""
    for kind, _, content in records(stream):
        at_place[at], at = content, at + 8 + len(content)
        document = content if kind == _DOCUMENT else document
        numbers = iter(struct.unpack_from(f"<{len(content) // 4}I", content) if kind == _DIRECTORY else ())
        for head in numbers:
            places |= dict(zip(range(head % 2**20, head % 2**20 + (head >> 20)), numbers, strict=False))
    for kind, instance, listed in records(document):
        for inner, _, entry in records(listed) if (kind, instance) == (_SLIDE_LIST, 0) else ():
            if inner == _SLIDE_ENTRY:
                yield at_place.get(places.get(int.from_bytes(entry[:4], "little"), -1), b"")


def _has_a_bar_on_text(slide: bytes) -> bool:
    scheme = next((content for kind, _, content in records(slide) if kind == _COLOURS), b"")
    palette = dict(enumerate(struct.iter_unpack("<3Bx", scheme[: len(scheme) // 4 * 4])))
    texts: list[Box] = []
    for drawn in drawn_in(slide):
        if len(drawn.place) == 8:
            top, left, right, bottom = (edge / _UNITS_IN_A_POINT for edge in struct.unpack("<4h", drawn.place))
            shape, box = shape_of(drawn.properties, palette), (left, top, right, bottom)
            if any(shape.hides(box, text) for text in texts):
                return True
            texts += [box] * shape.has_text
    return False


def _text(node: Any, look: Look, sight: Sight) -> str:
    """The library tells nothing of what lies behind a text, so colours are not judged."""
    match node:
        case str():
            return sight.show(node, look)
        case list():
            return paragraphs(_text(child, look, sight) for child in node)
        case {"type": "text"}:
            is_raised = str(node.get("vertical_align")).lower() == "superscript"
            return sight.show(node["text"], look._replace(is_raised=is_raised))
        case {"type": "line_break"}:
            return "\n"
        case {"type": "paragraph" | "heading"}:
            return "".join(_text(child, look, sight) for child in node["content"])
        case {"type": "image"}:
            sight.note_picture()
            return ""
        case {"cells": cells}:
            return row(_text(cell, look, sight) for cell in cells)
    return _text([node[key] for key in ("content", "rows", "items", "nested") if node.get(key)], look, sight)


FORMAT = Format("ppt", _read, _recognises)
