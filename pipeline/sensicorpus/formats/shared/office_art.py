"""The shapes of .doc, .xls, .ppt and .rtf files, as Microsoft's [MS-ODRAW] describes them."""

import re
import struct
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sensicorpus.formats.shared.bars import Shape
from sensicorpus.formats.shared.drawings import EMUS_IN_A_POINT
from sensicorpus.formats.shared.sight import Colour

Palette = Mapping[int, Colour | None]

TWIPS_IN_A_POINT = 20
# The header of a shape's container, and that of its first record.
_SHAPE = re.compile(rb"\x0f\0\x04\xf0(.{4})(..)\x0a\xf0\x08\0\0\0", re.DOTALL)
_PROPERTIES, _TEXT, _PLACE = 0xF00B, 0xF00D, 0xF010
_IS_IN_A_GROUP = 0x2
_RECTANGLES = (1, 2, 109, 202)  # plain, rounded, a flow chart's, and a text box
# By their numbers, the names that RTF has for them. Some are one bit among others.
_NUMBERS = {
    0x80: "lTxid",
    0x180: "fillType",
    0x181: "fillColor",
    0x182: "fillOpacity",
    0x1C0: "lineColor",
    0x1CB: "lineWidth",
}
_BITS = {0x1BF: ("fFilled", 0x10), 0x1FF: ("fLine", 0x8), 0x3BF: ("fBehindDocument", 0x20)}
_WHITE, _OPAQUE, _IS_INDEXED = 0xFFFFFF, 0.9 * 2**16, 0x08


class Drawn(NamedTuple):
    id: int
    properties: dict[str, int]
    place: bytes  # in each program's own form


def records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each one's kind, instance and content."""
    at = 0
    while at + 8 <= len(data):
        head, kind, length = struct.unpack_from("<HHI", data, at)
        yield kind, head >> 4, data[at + 8 : (at := at + 8 + length)]


def drawn_in(data: bytes) -> Iterator[Drawn]:
    """From back to front. They are sought by their headers, since Excel cuts their containers into pieces."""
    for found in _SHAPE.finditer(data):
        length, kind = (int.from_bytes(group, "little") for group in found.groups())
        id, flags = struct.unpack_from("<II", data, found.end())
        parts = {
            kind: (count, content)
            for kind, count, content in records(data[found.end() + 8 : found.start() + 8 + length])
        }
        count, listed = parts.get(_PROPERTIES, (0, b""))
        properties = {"shapeType": kind >> 4, "lTxid": _TEXT in parts}
        for number, value in struct.iter_unpack("<HI", listed[: 6 * min(count, len(listed) // 6)]):
            if name := _NUMBERS.get(number & 0x3FFF):
                properties[name] = value
            elif number in _BITS and value >> 16 & _BITS[number][1]:  # the upper half says which bits count
                properties[_BITS[number][0]] = value & _BITS[number][1]
        if not flags & _IS_IN_A_GROUP:
            yield Drawn(id, properties, parts.get(_PLACE, (0, b""))[1])


def shape_of(properties: Mapping[str, int], palette: Palette | None = None) -> Shape:
    def colour(value: int) -> Colour | None:
        red, green, blue, flags = (value % 2**32).to_bytes(4, "little")
        return (palette or {}).get(red) if flags == _IS_INDEXED else (red, green, blue) if flags < _IS_INDEXED else None

    is_plain = not properties.get("fillType") and properties.get("fillOpacity", 2**16) >= _OPAQUE
    has_outline = properties.get("fLine", 1)
    return Shape(
        is_rectangle=properties.get("shapeType") in _RECTANGLES,
        fill=colour(properties.get("fillColor", _WHITE)) if properties.get("fFilled", 1) and is_plain else None,
        outline=colour(properties.get("lineColor", 0)) if has_outline else None,
        outline_width=properties.get("lineWidth", EMUS_IN_A_POINT) / EMUS_IN_A_POINT if has_outline else 0,
        has_text=bool(properties.get("lTxid")),
    )
