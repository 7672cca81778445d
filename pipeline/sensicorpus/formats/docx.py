"""Word's .docx files: the body, and then the notes, comments, headers and footers."""

from collections.abc import Iterator
from functools import cache

from sensicorpus.formats import read_part
from sensicorpus.formats.documents import ExtractOptions, Format, Member, Reading, Sample
from sensicorpus.formats.shared.bars import uncovered
from sensicorpus.formats.shared.drawings import floating_anchor
from sensicorpus.formats.shared.packages import SMALLEST_PICTURE, Element, Package, attributes, tag
from sensicorpus.formats.shared.sight import (
    BLACK,
    SMALLEST_PRINT,
    WHITE,
    Colour,
    Look,
    Sight,
    from_hex,
    paragraphs,
    row,
)

Properties = dict[str, dict[str, str]]

_SIDE_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HIGHLIGHTS = {
    "black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF", "yellow": "FFFF00",
    "cyan": "00FFFF", "magenta": "FF00FF", "darkRed": "800000", "darkGreen": "008000", "darkBlue": "000080",
    "darkYellow": "808000", "darkCyan": "008080", "darkMagenta": "800080", "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_FLOATING = ("anchor", "rect", "roundrect", "line", "shape")
_OFF = ("0", "false", "off")
_DEEPEST_STYLE = 20


def _recognises(sample: Sample) -> bool:
    return any(entry.startswith("word/document") for entry in sample.entries)


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with Package(data, options) as package:
        main = package.main_part()
        reader = _Reader(package, main, options)
        # The same header often stands on first, odd and even pages.
        sides = dict.fromkeys(reader.text_of(part) for kind in _SIDE_PARTS for part in package.linked(main, kind))
        text = paragraphs([reader.text_of(main), *sides])
        return reader.sight.reading(text, title=package.title(), members=reader.members)


class _Reader:
    def __init__(self, package: Package, main: str, options: ExtractOptions) -> None:
        self.package, self.options = package, options
        self.sight = Sight()
        self.members: list[Member] = []
        self.links: dict[str, tuple[str, str]] = {}
        sheets = [package.xml(part) for part in package.linked(main, "styles")]
        self.styles = {attributes(each).get("styleId"): each for sheet in sheets for each in sheet.iter("{*}style")}
        self.theme = package.theme_colours(main)
        self.style = cache(self._style)

    def text_of(self, part: str) -> str:
        root, self.links = self.package.xml(part), self.package.links(part)
        paper = from_hex(attributes(root.find("{*}background")).get("color")) or WHITE
        return uncovered(paragraphs(self._blocks(root, Look(ground=paper))), self.sight)

    def _blocks(self, parent: Element, look: Look) -> Iterator[str]:
        """Paragraphs in reading order, also those in tables, content controls and text boxes."""
        for element in parent:
            match tag(element):
                case "p":
                    yield from self._paragraph(element, look)
                case "tbl":
                    yield from self._blocks(element, self._in_table(element, look))
                case "tr":
                    own = _properties(element.find("{*}trPr"))
                    is_hidden = look.is_hidden or own.get("hidden", {"val": "0"}).get("val") not in _OFF
                    inner = look._replace(is_hidden=is_hidden, is_struck=look.is_struck or "del" in own)
                    yield row(self._cells(element, inner))
                case "altChunk" if link := self.links.get(attributes(element).get("id", "")):
                    chunk = read_part(self.package.member(link[1]), self.options)
                    self.members += chunk.members
                    yield self.sight.show(self.sight.take(chunk.document), look)
                case "altChunk":
                    self.sight.note("embedded_part", "content that is kept in another file")
                case "Fallback":  # A second copy, for older programs.
                    pass
                case _:
                    yield from self._blocks(element, look)

    def _in_table(self, table: Element, look: Look) -> Look:
        own = _properties(table.find("{*}tblPr"))
        style = self.styles.get(own.get("tblStyle", {}).get("val"))
        # Which cells a table's style shades is not worked out.
        is_shaded = style is not None and style.find(".//{*}shd") is not None
        return look._replace(ground=_shading(own) or (None if is_shaded else look.ground))

    def _cells(self, parent: Element, look: Look) -> Iterator[str]:
        for element in parent:
            if tag(element) == "tc":
                ground = _shading(_properties(element.find("{*}tcPr"))) or look.ground
                yield paragraphs(self._blocks(element, look._replace(ground=ground)))
            else:
                yield from self._cells(element, look)

    def _paragraph(self, paragraph: Element, look: Look) -> list[str]:
        own = _properties(paragraph.find("{*}pPr"))
        style = own.get("pStyle", {}).get("val", "Normal")
        look = look._replace(ground=_shading(self.style(style, "pPr") | own) or look.ground)
        boxes: list[str] = []
        return ["".join(self._inline(paragraph, self.style(style, "rPr"), look, boxes)), *boxes]

    def _inline(self, parent: Element, inherited: Properties, look: Look, boxes: list[str]) -> Iterator[str]:
        for element in parent:
            match name := tag(element):
                case "t" | "delText":
                    yield self.sight.show(element.text or "", look)
                case "r":
                    own = _properties(element.find("{*}rPr"))
                    properties = inherited | self.style(own.get("rStyle", {}).get("val"), "rPr") | own
                    yield from self._inline(element, inherited, _look(properties, look), boxes)
                case "del" | "moveFrom":
                    yield from self._inline(element, inherited, look._replace(is_struck=True), boxes)
                case "txbxContent":
                    boxes += self._blocks(element, Look(look.is_hidden, look.is_struck, ground=_fill(element)))
                case "pPr" | "rPr" | "Fallback":
                    pass
                case _ if name in _CHARACTERS:
                    yield self.sight.show(_CHARACTERS[name], look)
                case _:
                    if name in _FLOATING and not (look.is_hidden or look.is_struck):
                        yield floating_anchor(element, self.theme)
                    self._note_embedded(element, look)
                    yield from self._inline(element, inherited, look, boxes)

    def _note_embedded(self, element: Element, look: Look) -> None:
        match tag(element):
            case "OLEObject" if link := self.links.get(attributes(element).get("id", "")):
                if look.is_hidden or look.is_struck:
                    self.sight.note("hidden_text", "an embedded file")
                else:
                    self.members.append(self.package.member(link[1]))
            case "pic":
                size = attributes(element.find("{*}spPr/{*}xfrm/{*}ext"))
                is_small = 0 < int(size.get("cx", 0)) * int(size.get("cy", 0)) < SMALLEST_PICTURE
                self.sight.note_picture(is_small)
            case "imagedata" if tag(element.getparent().getparent()) != "object":
                self.sight.note_picture()
            case "chart" | "relIds":
                self.sight.note("embedded_part", "chart or diagram")

    def _style(self, name: str | None, kind: str) -> Properties:
        properties: Properties = {}
        for _ in range(_DEEPEST_STYLE):
            if name is None or (style := self.styles.get(name)) is None:
                break
            properties = _properties(style.find(f"{{*}}{kind}")) | properties
            name = attributes(style.find("{*}basedOn")).get("val")
        return properties


def _properties(element: Element | None) -> Properties:
    return {} if element is None else {tag(child): attributes(child) for child in element}


def _look(properties: Properties, outer: Look) -> Look:
    if not properties:
        return outer
    values = {name: each.get("val", "1") for name, each in properties.items()}
    is_on = {name for name, value in values.items() if value not in _OFF}
    mark = from_hex(_HIGHLIGHTS.get(values.get("highlight", ""))) or _shading(properties)
    half_points = values.get("sz", "")
    return Look(
        is_hidden=outer.is_hidden or "vanish" in is_on,
        is_struck=outer.is_struck or "strike" in is_on or "dstrike" in is_on,
        is_raised=values.get("vertAlign") == "superscript",
        is_tiny=half_points.isdecimal() and int(half_points) < 2 * SMALLEST_PRINT,
        # Word turns text of no set colour white in a dark cell. Black behind single words is meant to hide them.
        colour=from_hex(values.get("color")) or (BLACK if mark else None),
        ground=mark or outer.ground,
    )


def _shading(properties: Properties) -> Colour | None:
    shading = properties.get("shd", {})
    if shading.get("val") == "solid":
        return from_hex(shading.get("color")) or BLACK
    return from_hex(shading.get("fill"))


def _fill(box: Element) -> Colour | None:
    """Unless a text box has a plain colour of its own, anything may lie behind it."""
    return from_hex(attributes(box.getparent().getparent().find("{*}spPr/{*}solidFill/{*}srgbClr")).get("val"))


FORMAT = Format("docx", _read, _recognises, (".docx",))
