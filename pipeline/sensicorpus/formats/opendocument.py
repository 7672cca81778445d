"""OpenDocument texts, spreadsheets and slides."""

from collections.abc import Iterator
from functools import cache

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.shared.bars import uncovered
from sensicorpus.formats.shared.open_drawings import covered_cells, covered_shapes, floating_anchor, numbered
from sensicorpus.formats.shared.packages import Element, Package, attributes, tag
from sensicorpus.formats.shared.sight import BLACK, SMALLEST_PRINT, Look, Sight, from_hex, paragraphs, row

Properties = dict[str, str]

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
# These stand within a paragraph and hold paragraphs of their own.
_ASIDES = ("note-body", "annotation", "frame", "custom-shape", "g", "rect")
# Numbers that the program fills in, and who wrote what when.
_SKIPPED = ("note-citation", "page-number", "page-count", "change-info", "creator", "date-string", "title", "desc")
# A text has these under the same names as the shape or paragraph that it is in.
_OF_TEXT = {"background-color": "highlight", "opacity": "text-opacity"}
_DEEPEST_STYLE = 20
_MOST_COLUMNS = 16384


def _recognises(sample: Sample) -> bool:
    return {"content.xml", "META-INF/manifest.xml"} <= sample.entries or "encrypted-package" in sample.entries


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with Package(data, options) as package:
        if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Unreadable("password")
        content = package.xml("content.xml")
        styles, meta = (
            [package.xml(part)] if part in package.namelist() else [] for part in ("styles.xml", "meta.xml")
        )
    sight, title = Sight(), "".join(each.findtext(".//{*}title", "") for each in meta)
    reader, body = _Reader([*styles, content], sight), content.find("{*}body/*")
    if slides := body.findall("{*}page"):
        pages = []
        for sight.page, slide in enumerate(slides, 1):
            reader.covered = set(covered_shapes(slide, reader.style))
            # What lies behind a slide's text is not worked out.
            pages.append(paragraphs(reader.blocks(slide, reader.look(slide, Look(ground=None)))))
        return sight.reading(*pages, title=title)
    if tag(body) == "spreadsheet":
        reader.covered = {cell for sheet in body for cell in covered_cells(sheet, reader.style)}
    reader.is_flowing = tag(body) == "text"
    blocks = [uncovered(paragraphs(reader.blocks(body, Look())), sight)]
    if reader.is_flowing:
        margins = [margin for each in styles for margin in each.iterfind("{*}master-styles/{*}master-page/*")]
        in_margins = _Reader(styles, sight)
        blocks += dict.fromkeys(paragraphs(in_margins.blocks(each, in_margins.look(each, Look()))) for each in margins)
    return sight.reading(paragraphs(blocks), title=title)


class _Reader:
    def __init__(self, roots: list[Element], sight: Sight) -> None:
        self.sight = sight
        self.styles = {attributes(style).get("name"): style for root in roots for style in root.iter("{*}style")}
        self.style = cache(self._style)
        self.covered: set[Element] = set()
        self.is_flowing = False

    def blocks(self, parent: Element, outer: Look, hidden_columns: frozenset[int] = frozenset()) -> Iterator[str]:
        for element in parent:
            look = self.look(element, outer)
            yield self._anchor(element)
            match name := tag(element):
                case "p" | "h":
                    asides: list[str] = []
                    yield "".join(self._inline(element, look, asides))
                    yield from asides
                case "table":
                    columns = numbered(element.iter("{*}table-column"), "columns", _MOST_COLUMNS)
                    hidden = frozenset(
                        at for each, places in columns if self.look(each, Look()).is_hidden for at in places
                    )
                    yield from self.blocks(element, look, hidden)
                case "table-row":
                    yield row(filter(None, self._cells(element, look, hidden_columns)))
                case "image" | "object" | "object-ole":
                    self.sight.note("embedded_part", "picture" if name == "image" else "chart or object")
                case _ if name not in _SKIPPED:
                    yield from self.blocks(element, look, hidden_columns)

    def _cells(self, line: Element, outer: Look, hidden_columns: frozenset[int]) -> Iterator[str]:
        for cell, places in numbered(line, "columns", _MOST_COLUMNS):
            is_off = places.start in hidden_columns or tag(cell) == "covered-table-cell"
            look = self.look(cell, outer._replace(is_hidden=outer.is_hidden or is_off))
            yield paragraphs(self.blocks(cell, look))

    def _inline(self, parent: Element, outer: Look, asides: list[str]) -> Iterator[str]:
        yield self._show(parent.text, outer)
        for element in parent:
            name, look = tag(element), self.look(element, outer)
            yield self._anchor(element)
            if name in _CHARACTERS:
                yield self.sight.show(_CHARACTERS[name], outer)
            elif name in _ASIDES:
                asides += self.blocks(element, Look(look.is_hidden, look.is_struck, ground=None))
            elif name not in _SKIPPED:
                yield from self._inline(element, look, asides)
            yield self._show(element.tail, outer)

    def _anchor(self, element: Element) -> str:
        return floating_anchor(element, self.style) if self.is_flowing else ""

    def _show(self, text: str | None, look: Look) -> str:
        return self.sight.show((text or "").replace("\n", " "), look)

    def look(self, element: Element, outer: Look) -> Look:
        own = attributes(element)
        properties = self.style(own.get("style-name")) | own
        is_off = properties.get("display") in ("none", "false") or properties.get("is-hidden") == "true"
        is_off |= properties.get("visibility") in ("hidden", "collapse", "filter")
        is_off |= attributes(element.find("{*}hidden-paragraph")).get("is-hidden") == "true"
        mark = from_hex(properties.get("highlight"))
        fill = properties.get("fill-color") if properties.get("fill") == "solid" else None
        size = properties.get("font-size", "")
        return Look(
            is_hidden=outer.is_hidden or is_off or element in self.covered,
            is_struck=outer.is_struck
            or tag(element) == "deletion"
            or properties.get("text-line-through-style", "none") != "none",
            is_raised=outer.is_raised or not properties.get("text-position", "0").startswith(("0", "-", "sub")),
            is_tiny=float(size[:-2]) < SMALLEST_PRINT if size.endswith("pt") else outer.is_tiny,
            colour=from_hex(properties.get("color")) or outer.colour or (BLACK if mark else None),
            ground=mark or from_hex(properties.get("background-color") or fill) or outer.ground,
        )

    def _style(self, name: str | None) -> Properties:
        properties: Properties = {}
        for _ in range(_DEEPEST_STYLE):
            if name is None or (style := self.styles.get(name)) is None:
                break
            for group in style:
                own = attributes(group)
                if tag(group) == "text-properties":
                    own = {_OF_TEXT.get(name, name): value for name, value in own.items()}
                properties = own | properties
            name = attributes(style).get("parent-style-name")
        return properties


FORMAT = Format("opendocument", _read, _recognises, (".odt", ".ods", ".odp"))
