"""PowerPoint's .ppt files, of 1997 to 2003: a page for each slide, with its notes."""

import json
from typing import Any

from office_oxide import Document as OfficeFile

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.shared.sight import Look, Sight, paragraphs, row


def _recognises(sample: Sample) -> bool:
    return "PowerPoint Document" in sample.entries


def _read(data: bytes, options: ExtractOptions) -> Reading:
    if "EncryptedSummary" in Sample("", data).entries:
        raise Unreadable("password")
    with OfficeFile.from_bytes(data, "ppt") as file:
        content = json.loads(file.to_ir_json())
    sight, pages = Sight(), []
    for sight.page, slide in enumerate(content["sections"], 1):
        parts = [slide["elements"], slide.get("speaker_notes") or []]
        pages.append(_text(parts, Look(is_hidden=slide.get("hidden", False)), sight))
    return sight.reading(*pages, title=content["metadata"].get("title") or "")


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
