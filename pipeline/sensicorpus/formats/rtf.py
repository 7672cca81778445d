"""Rich text, also where Outlook has wrapped HTML in it.

striprtf knows the format's words. It passes hidden and struck text on, so the groups are followed here.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

from striprtf.striprtf import charset_map, destinations, specialchars

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample
from sensicorpus.formats.html import html_text
from sensicorpus.formats.shared.bars import anchor, uncovered
from sensicorpus.formats.shared.code_pages import label_of
from sensicorpus.formats.shared.office_art import TWIPS_IN_A_POINT, shape_of
from sensicorpus.formats.shared.sight import BLACK, SMALLEST_PRINT, WHITE, Colour, Look, Sight, paragraphs, row
from sensicorpus.support.decoding import decode

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\([^'])|([{}])|((?:[^\\{}]++|\\'[0-9a-fA-F]{2})++)", re.DOTALL
)
_NUMBER = re.compile(rb"-?\d{1,10}")
_ESCAPE = re.compile(rb"\\'(..)|[\r\n]")
# Groups whose text is shown apart from the body.
_ASIDES = {"footnote", "annotation", "shptxt"} | {edge + page for edge in ("header", "footer") for page in ("", *"lrf")}
# Groups that only wrap others.
_WRAPPERS = {"shp", "shpgrp", "shpinst", "shppict", "object", "result", "upr"}
_CHARACTERS = specialchars | {"_": "-", "-": "", "~": " "}
_BREAKS = {"par", "sect", "page", "\n", "\r"}
_SWITCHES = {"v", "deleted", "strike", "striked", "super", "up", "htmlrtf", "intbl"}
_SETTINGS = {"cf", "highlight", "cb", "chcbpat", "chshdng", "cbpat", "fs", "f", "uc", "itap"}
_PLACING = {"shptop", "shpbottom", "shpbypage", "shpbymargin", "shpwr", "shpfblwtxt"}
_NO_WRAPPING, _FROM_PARAGRAPH = 3, 2


@dataclass
class _Group:
    # Where its text goes, or None if it is not shown.
    story: "_Story | None"
    settings: dict[str, int]
    name: str = ""
    # The properties of the shape that it is a part of.
    shape: dict[str, int] | None = None


class _Story:
    def __init__(self) -> None:
        self.blocks: list[str] = []
        self.cells: list[str] = []
        # The shading of each cell of the row, and of the one that is being defined.
        self.shadings: list[dict[str, int]] = [{}]
        self.pieces: list[str] = []

    def take(self) -> str:
        text, self.pieces = "".join(self.pieces), []
        # A character beyond the first 65,536 comes as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def end_block(self) -> None:
        self.blocks += [row(self.cells), self.take()]
        self.cells = []


def _recognises(sample: Sample) -> bool:
    return sample.head.startswith(b"{\\rtf")


def _read(data: bytes, options: ExtractOptions) -> Reading:
    sight = Sight()
    return sight.reading(rtf_text(data, sight))


def rtf_text(data: bytes, sight: Sight) -> str:
    reader = _Reader(sight, wraps_html=b"\\fromhtml" in data[:200])
    at = 0
    while token := _TOKEN.search(data, at):
        word, number, symbol, brace, text = token.groups()
        at = token.end() + (max(int(number or 0), 0) if word == b"bin" else 0)
        if brace:
            reader.brace(brace)
        elif text:
            reader.text(text)
        else:
            reader.word((word or symbol).decode("latin-1"), int(number) if number else None)
    for story in reader.stories:
        story.end_block()
    text = paragraphs(dict.fromkeys(uncovered(paragraphs(story.blocks), sight) for story in reader.stories))
    return html_text(text, sight) if reader.wraps_html else text


def _anchor(shape: dict[str, int]) -> str:
    if shape.get("shpwr") != _NO_WRAPPING or shape.get("fBehindDocument", shape.get("shpfblwtxt")):
        return ""
    top, bottom = (shape.get(edge, 0) / TWIPS_IN_A_POINT for edge in ("shptop", "shpbottom"))
    is_on_page = (
        "shpbypage" in shape or "shpbymargin" in shape or shape.get("posrelv", _FROM_PARAGRAPH) < _FROM_PARAGRAPH
    )
    return anchor(shape_of(shape), top, bottom - top, is_on_page)


class _Reader:
    def __init__(self, sight: Sight, wraps_html: bool) -> None:
        self.sight, self.wraps_html = sight, wraps_html
        self.stories = [_Story()]
        self.groups = [_Group(self.stories[0], {})]
        self.encoding = ""
        self.fonts: dict[int, str] = {}
        self.colours: dict[int, Colour | None] = {}
        self.mixing: dict[str, Any] = {}
        self.property = ""
        self.is_optional = False
        # A Unicode character is followed by a stand-in for older programs.
        self.to_skip = 0

    def brace(self, brace: bytes) -> None:
        self.to_skip = 0
        if brace == b"{":
            self.groups.append(replace(self.groups[-1], settings=dict(self.groups[-1].settings)))
        elif len(self.groups) > 1:
            closed, outer = self.groups.pop(), self.groups[-1]
            if closed.shape and outer.shape is None and outer.story:
                outer.story.pieces.append(_anchor(closed.shape))

    def text(self, written: bytes) -> None:
        group = self.groups[-1]
        if group.name == "colortbl":
            for _ in range(written.count(b";")):
                red, green, blue = (self.mixing.get(name, 0) for name in ("red", "green", "blue"))
                self.colours[len(self.colours)], self.mixing = (red, green, blue) if self.mixing else None, {}
        elif group.name == "sn":
            self.property = written.strip().decode("latin-1")
        elif group.name == "sv" and group.shape is not None and _NUMBER.fullmatch(written.strip()):
            group.shape[self.property] = int(written)
        elif group.story:
            data = _ESCAPE.sub(lambda match: bytes.fromhex((match[1] or b"").decode()), written)
            data, self.to_skip = data[self.to_skip :], max(self.to_skip - len(data), 0)
            self._add(decode(data, self.fonts.get(group.settings.get("f", -1), self.encoding)))

    def word(self, word: str, number: int | None) -> None:
        group, is_optional, self.is_optional = self.groups[-1], self.is_optional, word == "*"
        settings = group.settings
        if is_optional or word in destinations:
            self._begin(word)
        elif word in _SWITCHES or word in _SETTINGS:
            settings[word] = 1 if number is None else number
        elif word in _PLACING and group.shape is not None:
            group.shape[word] = 1 if number is None else number
        elif word == "plain":
            group.settings = {
                name: settings[name] for name in ("htmlrtf", "intbl", "itap", "cbpat", "uc") if name in settings
            }
        elif word == "pard":
            settings.update(intbl=0, itap=0, cbpat=0)
        elif word in ("nosupersub", "sub"):
            settings["super"] = 0
        elif word == "ansicpg":
            self.encoding = label_of(number or 0)
        elif word == "fcharset" and number and (code_page := charset_map.get(number, "")).startswith("cp"):
            self.fonts[settings.get("f", -1)] = label_of(int(code_page[2:]))
        elif word in ("red", "green", "blue"):
            self.mixing[word] = number or 0
        elif group.story and not settings.get("htmlrtf"):
            self._write(word, number or 0, group.story)

    def _begin(self, name: str) -> None:
        group = self.groups[-1]
        if name in ("shp", "shpgrp"):
            group.shape = {}
        elif name == "shptxt" and group.shape is not None:
            group.shape["lTxid"] = 1
        if group.story and name in ("pict", "objdata"):
            self.sight.note("embedded_part", "picture" if name == "pict" else "object")
        if group.story and name in _ASIDES:
            self.stories.append(_Story())
            group.story = self.stories[-1]
            group.settings.update(super=0, intbl=0, in_box=name == "shptxt")
        elif name == "htmltag":
            group.settings["htmlrtf"] = 0
        elif name not in _WRAPPERS:
            group.story, group.name = None, name

    def _write(self, word: str, number: int, story: _Story) -> None:
        settings = self.groups[-1].settings
        if word == "u":
            self._add(chr(number % 65536))
            self.to_skip = settings.get("uc", 1)
        elif word == "trowd":
            story.shadings = [{}]
        elif word in ("clcbpat", "clcbpatraw", "clshdng"):
            story.shadings[-1][word.removesuffix("raw")] = number
        elif word == "cellx":
            story.shadings.append({})
        elif word in ("cell", "nestcell"):
            story.cells.append(story.take())
        elif word in _BREAKS and (settings.get("intbl") or self.wraps_html):
            story.pieces.append("\n" if self.wraps_html else "\n\n")
        elif word in _BREAKS or word == "row":
            story.end_block()
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])

    def _add(self, text: str) -> None:
        story, settings = self.groups[-1].story, self.groups[-1].settings
        if story and not settings.get("htmlrtf"):
            story.pieces.append(text if self.wraps_html else self.sight.show(text, self._look(settings, story)))

    def _look(self, settings: dict[str, int], story: _Story) -> Look:
        def colour(name: str) -> Colour | None:
            return self.colours.get(settings[name]) if settings.get(name) else None

        mark = colour("highlight") or colour("cb") or (BLACK if settings.get("chshdng") == 10000 else colour("chcbpat"))
        ground = colour("cbpat") or self._behind(settings, story)
        return Look(
            is_hidden=bool(settings.get("v")),
            is_struck=any(map(settings.get, ("strike", "striked", "deleted"))),
            is_raised=bool(settings.get("super") or settings.get("up")),
            is_tiny=0 < settings.get("fs", 0) < 2 * SMALLEST_PRINT,
            colour=colour("cf") or (BLACK if mark else None),
            ground=mark or ground,
        )

    def _behind(self, settings: dict[str, int], story: _Story) -> Colour | None:
        """Not known in a text box, in a table within a table, or in a cell with a pattern."""
        if settings.get("in_box") or settings.get("itap", 1) > 1:
            return None
        if not settings.get("intbl"):
            return WHITE
        if len(story.cells) >= len(story.shadings) - 1 or (cell := story.shadings[len(story.cells)]).get("clshdng"):
            return None
        return self.colours.get(cell.get("clcbpat", 0)) or WHITE


FORMAT = Format("rtf", _read, _recognises)
