"""Word's .doc files, of 1997 to 2003, as Microsoft's [MS-DOC] describes them.

The libraries for this format pass hidden text on as if it showed, so the few tables that tell are read here.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from io import BytesIO
from itertools import pairwise

from olefile import OleFileIO

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.shared.bars import anchor, uncovered
from sensicorpus.formats.shared.office_art import TWIPS_IN_A_POINT, drawn_in, shape_of
from sensicorpus.formats.shared.sight import BLACK, SMALLEST_PRINT, WHITE, Colour, Look, Sight, paragraphs, row

# The operand of each property, by its code.
Properties = dict[int, bytes]

_WORD_97 = 0xC1
_IS_ENCRYPTED, _USES_SECOND_TABLE = 0x100, 0x200
# The header's offsets to the tables of styles, of characters' and paragraphs' properties, and of pieces of text.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2
# And to the lengths of the body, footnotes, headers, comments and endnotes. Text boxes follow them.
_LENGTHS = 0x4C
# And to where the body's shapes stand, and to the shapes themselves.
_SHAPES_PLACES, _SHAPES = 0x1DA, 0x22A
_FROM_PARAGRAPH, _NO_WRAPPING, _IS_BEHIND = 2, 3, 0x4000
_PAGE = 512
_DELETED, _STRUCK, _DOUBLY_STRUCK, _HIDDEN, _POSITION, _SIZE = 0x0800, 0x0837, 0x2A53, 0x083C, 0x2A48, 0x4A43
_STYLE, _COLOUR, _OLD_COLOUR, _HIGHLIGHT, _SHADING = 0x4A30, 0x6870, 0x2A42, 0x2A0C, 0xCA71
_IN_TABLE, _ENDS_ROW, _PARAGRAPH_SHADING, _OLD_SHADING, _OLD_PARAGRAPH_SHADING = 0x2416, 0x2417, 0xC64D, 0x4866, 0x442D
_SHORT_CODES = {0x41: _DELETED, 0x4D: _HIGHLIGHT, 0x57: _STRUCK, 0x5C: _HIDDEN, 0x62: _OLD_COLOUR, 0x73: _DOUBLY_STRUCK}
_CELL_WIDTHS, _CELL_SHADINGS, _OLD_CELL_SHADINGS, _TABLE_DEPTH = 0xD608, 0xD612, 0xD609, 0x6649
# With these a cell's colour may be set elsewhere: by a style, or among properties too long for their page.
_TABLE_STYLE, _PLAIN_TABLE, _KEPT_ELSEWHERE = 0x563A, 11, {0x6646, 0x646B, 0xD660}
# Ours, for a paragraph's style, which the file keeps apart from its properties.
_PARAGRAPH_STYLE = 0
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_PALETTE = (
    "000000 0000FF 00FFFF 00FF00 FF00FF FF0000 FFFF00 FFFFFF 000080 008080 008000 800080 800000 808000 808080 C0C0C0"
)
_MARK = re.compile("([\0-\x08\x0b-\x1f])")
_CHARACTERS = {"\x0b": "\n", "\x1e": "-"}
_DEEPEST_STYLE = 20


def _recognises(sample: Sample) -> bool:
    return "WordDocument" in sample.entries


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with OleFileIO(BytesIO(data)) as ole:
        main = ole.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", main)
        if flags & _IS_ENCRYPTED:
            raise Unreadable("password")
        if version < _WORD_97 - 1:
            raise Unreadable("unsupported_format", "Word 95 or earlier")
        table = ole.openstream("1Table" if flags & _USES_SECOND_TABLE else "0Table").read()
    sight = Sight()
    return sight.reading(uncovered(paragraphs(_blocks(_File(main, table), sight)), sight))


def _blocks(file: "_File", sight: Sight) -> Iterator[str]:
    """The body, and then the notes, headers, comments and text boxes, which follow it in the one run of text."""
    line: list[str] = []
    cell: list[str] = []
    cells: list[str] = []
    # For each field that is open, whether its instruction is still going on. Only its result is shown.
    fields: list[bool] = []
    anchors = file.anchors()
    for text, look, paragraph in file.runs():
        for piece in filter(None, _MARK.split(text)):
            if piece == "\x13":
                fields.append(True)
            elif piece in "\x14\x15":
                fields[-1:] = [False] if piece == "\x14" and fields else []
            elif piece in "\r\x07\x0c\x0e":
                cell.append("".join(line))
                line = []
                if _ENDS_ROW in paragraph or (piece != "\x07" and _IN_TABLE not in paragraph):
                    yield from (row(cells), paragraphs(cell))
                    cell, cells = [], []
                elif piece == "\x07":
                    cells.append(paragraphs(cell))
                    cell = []
            elif piece == "\x08":
                line.append(next(anchors, "") * (not fields))  # within a field, a drawing stands in the line
            elif any(fields):
                continue
            elif piece == "\x01":
                sight.note_picture()
            else:
                line.append(sight.show(_CHARACTERS.get(piece, "") if _MARK.match(piece) else piece, look))
    yield from (row(cells), paragraphs([*cell, "".join(line)]))


class _File:
    def __init__(self, main: bytes, table: bytes) -> None:
        self.main, self.table = main, table
        self.styles = list(self._styles())
        self.look = cache(self._look)

    def runs(self) -> Iterator[tuple[str, Look, Properties]]:
        """The text in stretches of one look, each with the properties of its paragraph."""
        characters, lines = self._ranges(_CHARACTER_PAGES), self._ranges(_PARAGRAPH_PAGES)
        before_boxes = sum(struct.unpack_from("<3I4x2I", self.main, _LENGTHS))
        row_ends, cell = [(end, line) for end, line in lines if _ENDS_ROW in _of_paragraph(line)], 0
        for start, end, encoding, changes in self._pieces():
            while start < end:
                (run_end, run), (line_end, line) = _at(characters, start), _at(lines, start)
                stop = min(end, run_end, line_end)
                text = self.main[start:stop].decode(encoding, "replace")
                paragraph, behind = _of_paragraph(line), WHITE if before_boxes > 0 else None
                if _IN_TABLE in paragraph:  # a row's properties are those of the mark that ends it
                    is_nested = _number(paragraph.get(_TABLE_DEPTH, b"")) > 1
                    behind = None if is_nested or not behind else _cell_shading(_at(row_ends, start)[1], cell)
                yield text, self.look(run, changes, line, behind), paragraph
                cell = 0 if _ENDS_ROW in paragraph else cell + text.count("\x07")
                before_boxes -= len(text)
                start = stop

    def anchors(self) -> Iterator[str]:
        """For each shape of the body in turn, what stands for it in the text."""
        shapes, places = (
            {each.id: each.properties for each in drawn_in(self._part(_SHAPES))},
            self._part(_SHAPES_PLACES),
        )
        count = len(places) // 30
        for id, top, bottom, flags in struct.iter_unpack("<I4xi4xiH4x", places[4 * count + 4 :][: 26 * count]):
            is_in_front = flags >> 5 & 15 == _NO_WRAPPING and not flags & _IS_BEHIND
            place = top / TWIPS_IN_A_POINT, (bottom - top) / TWIPS_IN_A_POINT, flags >> 3 & 3 != _FROM_PARAGRAPH
            yield anchor(shape_of(shapes[id]), *place) if is_in_front and id in shapes else ""

    def _part(self, entry: int) -> bytes:
        start, length = struct.unpack_from("<II", self.main, entry)
        return self.table[start : start + length]

    def _pieces(self) -> Iterator[tuple[int, int, str, bytes]]:
        """Each with the changes to its properties that a quick save has noted."""
        data, at, groups = self._part(_PIECES), 0, []
        while data[at] == 1:
            groups.append(data[at + 3 : at + 3 + _number(data[at + 1 : at + 3])])
            at += 3 + len(groups[-1])
        count = (_number(data[at + 1 : at + 5]) - 4) // 12
        for index, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", data, at + 5))):
            place, change = struct.unpack_from("<2xIH", data, at + 9 + 4 * count + 8 * index)
            is_narrow, place = divmod(place, 2**30)
            start, width = (place // 2, 1) if is_narrow else (place, 2)
            changes = (
                groups[change >> 1]
                if change % 2
                else struct.pack("<HB", _SHORT_CODES.get(change >> 1 & 127, 1), change >> 8)
            )
            end = min(start + width * (last - first), len(self.main))
            yield start, end, "cp1252" if is_narrow else "utf-16-le", changes

    def _ranges(self, entry: int) -> list[tuple[int, bytes]]:
        """Where in the file each run or paragraph ends, with its packed properties."""
        index, ranges = self._part(entry), []
        for (number,) in struct.iter_unpack("<I", index[len(index) // 8 * 4 + 4 :]):
            page = self.main[number % 2**22 * _PAGE :][:_PAGE]
            count = page[-1]
            for place, end in enumerate(struct.unpack_from(f"<4x{count}I", page)):
                at = 2 * page[4 * count + 4 + place * (1 if entry == _CHARACTER_PAGES else 13)]
                if entry == _CHARACTER_PAGES:
                    packed = page[at + 1 : at + 1 + page[at]]
                else:
                    packed = page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]
                ranges.append((end, packed if at else b""))
        return sorted(ranges)

    def _styles(self) -> Iterator[tuple[int, list[bytes]]]:
        """Each style's parent, and its packed properties: those of the paragraph, if any, and of the characters."""
        data = self._part(_STYLES)
        header, count, fixed = struct.unpack_from("<3H", data)
        at = 2 + header
        for _ in range(count):
            style = data[at + 2 : at + 2 + _number(data[at : at + 2])]
            at += 2 + len(style) + len(style) % 2
            groups, place = [], fixed + 4 + 2 * _number(style[fixed : fixed + 2])
            while place < len(style):
                groups.append(style[place + 2 : place + 2 + _number(style[place : place + 2])])
                place += 2 + len(groups[-1]) + len(groups[-1]) % 2
            yield _number(style[2:4]) >> 4, groups

    def _style(self, index: int) -> Properties:
        properties: Properties = {}
        for _ in range(_DEEPEST_STYLE):
            if index >= len(self.styles) or not self.styles[index][1]:
                break
            index, groups = self.styles[index]
            properties = (_of_paragraph(groups[-2]) if groups[1:] else {}) | _unpack(groups[-1]) | properties
        return properties

    def _look(self, run: bytes, changes: bytes, line: bytes, behind: Colour | None) -> Look:
        own, paragraph = _unpack(run) | _unpack(changes), _of_paragraph(line)
        inherited = self._style(_number(paragraph[_PARAGRAPH_STYLE]))
        inherited |= self._style(_number(own[_STYLE])) if _STYLE in own else {}
        each = inherited | paragraph | own

        def is_on(code: int) -> bool:
            """128 means as in the style, and 129 the opposite."""
            by_style, value = _number(inherited.get(code, b"")) % 2, _number(own.get(code, b"\x80"))
            return bool(value % 2 != by_style if value >= 128 else value)

        mark = _indexed(_number(each.get(_HIGHLIGHT, b""))) or _shading(each, _SHADING, _OLD_SHADING)
        ground = _shading(each, _PARAGRAPH_SHADING, _OLD_PARAGRAPH_SHADING) or behind
        colour = _colour(each.get(_COLOUR, b"")) or _indexed(_number(each.get(_OLD_COLOUR, b"")))
        return Look(
            is_hidden=is_on(_HIDDEN),
            is_struck=is_on(_STRUCK) or is_on(_DOUBLY_STRUCK) or is_on(_DELETED),
            is_raised=each.get(_POSITION) == b"\1",
            is_tiny=_SIZE in each and _number(each[_SIZE]) < 2 * SMALLEST_PRINT,
            colour=colour or (BLACK if mark else None),
            ground=mark or ground,
        )


def _at(ranges: list[tuple[int, bytes]], place: int) -> tuple[int, bytes]:
    index = bisect_right(ranges, place, key=lambda each: each[0])
    return ranges[index] if index < len(ranges) else (2**32, b"")


def _of_paragraph(packed: bytes) -> Properties:
    return {_PARAGRAPH_STYLE: packed[:2]} | _unpack(packed[2:])


def _unpack(packed: bytes) -> Properties:
    properties, at = {}, 0
    while at + 2 < len(packed):
        code, at = _number(packed[at : at + 2]), at + 2
        if not (size := _OPERAND_SIZES[code >> 13]):
            size, at = _number(packed[at : at + 2]) if code == _CELL_WIDTHS else packed[at], at + 1
        properties[code] = packed[at : at + size]
        at += size
    return properties


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _colour(data: bytes) -> Colour | None:
    """A last byte other than zero means "automatic"."""
    return (data[0], data[1], data[2]) if data[3:] == b"\0" else None


def _indexed(number: int) -> Colour | None:
    return _colour(bytes.fromhex(_PALETTE)[3 * number - 3 : 3 * number] + b"\0") if number else None


@lru_cache(64)
def _cell_shading(row_end: bytes, cell: int) -> Colour | None:
    own = _of_paragraph(row_end)
    if _CELL_WIDTHS not in own or own.keys() & _KEPT_ELSEWHERE or _number(own.get(_TABLE_STYLE, b"")) > _PLAIN_TABLE:
        return None
    sizes = {_CELL_SHADINGS: 10, _OLD_CELL_SHADINGS: 2}
    shadings = {code: own.get(code, b"")[size * cell :][:size] for code, size in sizes.items()}
    if _number(shadings[_CELL_SHADINGS][8:]) % 0xFFFF > 1 or 1 < _number(shadings[_OLD_CELL_SHADINGS]) >> 10 < 63:
        return None  # a pattern
    return _shading(shadings, _CELL_SHADINGS, _OLD_CELL_SHADINGS) or WHITE


def _shading(properties: Properties, code: int, old_code: int) -> Colour | None:
    """Pattern 1 is solid, in the pattern's colour. Otherwise the ground's colour shows."""
    if shading := properties.get(code):
        return _colour(shading[:4]) or BLACK if _number(shading[8:]) == 1 else _colour(shading[4:8])
    old = _number(properties.get(old_code, b""))
    return _indexed(old % 32) or BLACK if old >> 10 == 1 else _indexed(old >> 5 & 31)


FORMAT = Format("doc", _read, _recognises)
