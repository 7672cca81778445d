"""Excel's .xlsx files: each sheet's name, rows and comments."""

import math
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.worksheet.cell_range import CellRange

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample
from sensicorpus.formats.shared.bars import Box, covers_cell
from sensicorpus.formats.shared.cells import cell_text
from sensicorpus.formats.shared.drawings import Theme, shape_of
from sensicorpus.formats.shared.packages import RELATIONSHIP, Element, Package, tag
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

# Cells number the theme's colours in this order.
_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_DRAWINGS = ("xl/drawings/drawing", "xl/embeddings/")


def _recognises(sample: Sample) -> bool:
    return "xl/workbook.xml" in sample.entries


def _read(data: bytes, options: ExtractOptions) -> Reading:
    sight = Sight()
    with Package(data, options) as package:
        theme, title = package.theme_colours(package.main_part()), package.title()
        bars = _bars(package, theme)
        if any(part.startswith(_DRAWINGS) for part in package.namelist()):
            sight.note("embedded_part", "picture, chart or text box")
    book = load_workbook(BytesIO(data), data_only=True, rich_text=True, keep_links=False)
    colours = {number: theme.get(name) for number, name in enumerate(_THEME)}
    sheets = (_Sheet(sheet, colours, bars.get(sheet.title, []), sight) for sheet in book.worksheets)
    return sight.reading(paragraphs(sheet.text() for sheet in sheets), title=title)


def _bars(package: Package, theme: Theme) -> dict[str, list[Box]]:
    """By the name of their sheet. openpyxl reads no shapes."""
    links, found = package.links(package.main_part()), {}
    for sheet in package.xml(package.main_part()).iter("{*}sheet"):
        _, part = links.get(sheet.get(f"{RELATIONSHIP}id"), ("", ""))
        shapes = (
            each for name in package.linked(part, "drawing") for each in package.xml(name).iterfind(".//{*}spPr/..")
        )
        places = ((shape_of(shape, theme), _cells_under(shape.getparent())) for shape in shapes)
        found[sheet.get("name")] = [box for shape, box in places if box and shape.is_bar()]
    return found


def _cells_under(anchor: Element) -> Box | None:
    """None for a part of a group. A bar that is not tied to cells at both ends may reach any of them."""
    if not tag(anchor).endswith("Anchor"):
        return None
    left, top = (int(anchor.findtext(f"{{*}}from/{{*}}{name}", 0)) + 1 for name in ("col", "row"))
    if anchor.find("{*}to") is None:
        return left, top, math.inf, math.inf
    right, bottom = (
        int(anchor.findtext(f"{{*}}to/{{*}}{name}")) + bool(int(anchor.findtext(f"{{*}}to/{{*}}{name}Off", 0)))
        for name in ("col", "row")
    )
    return left, top, right, bottom


class _Sheet:
    def __init__(self, sheet: Any, theme: dict[int, Colour | None], bars: list[Box], sight: Sight) -> None:
        self.sheet, self.theme, self.bars, self.sight = sheet, theme, bars, sight
        self.is_hidden = sheet.sheet_state != "visible"
        self.hidden_rows = {number for number, each in sheet.row_dimensions.items() if each.hidden or each.ht == 0}
        columns = [each for each in sheet.column_dimensions.values() if each.hidden or each.width == 0]
        self.hidden_columns = {number for each in columns for number in range(each.min, each.max + 1)}
        # Tables and rules fill cells with colours that the cells themselves do not name.
        self.painted = [CellRange(table.ref) for table in sheet.tables.values()]
        self.painted += [area for rule in sheet.conditional_formatting for area in rule.sqref]
        self.looks: dict[int, Look] = {}

    def text(self) -> str:
        # The public iterators make a cell for every empty place, of which one stray value can span billions.
        cells = [cell for _, cell in sorted(self.sheet._cells.items())]
        filled = [cell for cell in cells if cell.value is not None]
        blocks = [row(filter(None, map(self._cell, line))) for _, line in groupby(filled, lambda cell: cell.row)]
        blocks += [self.sight.show(cell.comment.text, Look(self._is_off(cell))) for cell in cells if cell.comment]
        blocks += [self.sight.show(text, Look(self.is_hidden)) for text in self._margins()]
        return paragraphs([self.sheet.title, *blocks]) if paragraphs(blocks) else ""

    def _margins(self) -> Iterator[str]:
        for margin in (self.sheet.oddHeader, self.sheet.oddFooter):
            # An ampersand begins a code, as for the page's number.
            yield from (
                part.text
                for part in (margin.left, margin.center, margin.right)
                if len((part.text or "").strip("&PN ")) > 1
            )

    def _is_off(self, cell: Any) -> bool:
        return self.is_hidden or cell.row in self.hidden_rows or cell.column in self.hidden_columns

    def _cell(self, cell: Any) -> str:
        if (style := cell.style_id) not in self.looks:
            fill = getattr(cell.fill, "patternType", "gradient")
            ground = self._colour(cell.fill.fgColor) if fill == "solid" else None if fill else WHITE
            self.looks[style] = self._look(cell.font, Look(ground=ground))
        look = self.looks[style]._replace(is_hidden=self._is_off(cell))
        if self.bars and covers_cell(self.bars, cell.row, cell.column, cell.value):
            return self.sight.cover(str(cell.value))
        if look.blends_in and look.ground == WHITE and any(cell.coordinate in area for area in self.painted):
            look = look._replace(ground=None)
        if not isinstance(cell.value, CellRichText):
            return cell_text(cell.value, cell.number_format, look, self.sight)
        runs = [(str(run), self._look(run.font, look) if isinstance(run, TextBlock) else look) for run in cell.value]
        return "".join(cell_text(text, cell.number_format, own, self.sight) for text, own in runs)

    def _look(self, font: Any, outer: Look) -> Look:
        return outer._replace(
            is_struck=bool(font.strike),
            is_raised=font.vertAlign == "superscript",
            is_tiny=bool(font.sz) and font.sz < SMALLEST_PRINT,
            colour=self._colour(font.color) if font.color else BLACK,
        )

    def _colour(self, colour: Any) -> Colour | None:
        if colour.tint:
            return None
        if colour.type == "indexed":
            return from_hex(COLOR_INDEX[colour.value]) if colour.value < len(COLOR_INDEX) else None
        return self.theme.get(colour.value) if colour.type == "theme" else from_hex(str(colour.value))


FORMAT = Format("xlsx", _read, _recognises, (".xlsx",))
