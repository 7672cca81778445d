"""What the shapes of an OpenDocument file cover."""

import math
from collections.abc import Callable, Iterable, Iterator

from sensicorpus.formats.shared.bars import LOWEST_LINE, Box, Shape, anchor, covers_cell
from sensicorpus.formats.shared.css import points
from sensicorpus.formats.shared.packages import Element, attributes, tag
from sensicorpus.formats.shared.sight import from_hex

Styles = Callable[[str | None], dict[str, str]]

_SHAPES = ("frame", "custom-shape", "rect", "line", "connector")
_RECTANGLES = ("rectangle", "round-rectangle", "flowchart-process", "ooxml-rect", "ooxml-roundRect", "mso-spt202")


def floating_anchor(element: Element, styles: Styles) -> str:
    """For a shape in front of a text. One in a group is part of a drawing."""
    if not (box := _box(element)) or tag(element.getparent()) == "g":
        return ""
    own = attributes(element)
    style = styles(own.get("style-name"))
    is_in_front = style.get("wrap", "run-through") == "run-through" and style.get("run-through") != "background"
    if own.get("anchor-type") == "as-char" or not is_in_front:
        return ""
    is_aligned = own.get("anchor-type") == "page" or style.get("vertical-pos", "from-top") != "from-top"
    is_on_page = style.get("vertical-rel", "").startswith("page")
    return anchor(_shape(element, styles), None if is_aligned else box[1], box[3] - box[1], is_on_page)


def covered_shapes(slide: Element, styles: Styles) -> Iterator[Element]:
    placed = [(element, box, _shape(element, styles)) for element in slide if (box := _box(element))]
    for index, (element, box, _) in enumerate(placed):
        if any(shape.hides(lid, box) for _, lid, shape in placed[index + 1 :]):
            yield element


def covered_cells(sheet: Element, styles: Styles) -> Iterator[Element]:
    """A shape stands in the cell where it begins, or else is placed from the sheet's corner."""

    def bars_in(parent: Iterable[Element], row: int, column: int) -> Iterator[Box]:
        for element in parent:
            if (box := _box(element)) and _shape(element, styles).is_bar(box[3] - box[1]):
                yield column, row, math.inf, row + box[3] / LOWEST_LINE - 0.5

    if next(sheet.iter(*(f"{{*}}{name}" for name in _SHAPES)), None) is None:
        return
    bars = list(bars_in(sheet.iterfind("{*}shapes/*"), 0, 0))
    for line, rows in numbered(sheet.iter("{*}table-row"), "rows"):
        cells = list(numbered(line, "columns"))
        bars += [bar for cell, columns in cells for bar in bars_in(cell, rows.start, columns.start)]
        yield from (cell for cell, at in cells if covers_cell(bars, rows.start, at.start, "".join(cell.itertext())))


def numbered(elements: Iterable[Element], kind: str, most: float = math.inf) -> Iterator[tuple[Element, range]]:
    """Rows, columns or cells, each with the places that it is repeated in."""
    start = 0
    for element in elements:
        end = int(min(start + int(attributes(element).get(f"number-{kind}-repeated", 1)), most))
        yield element, range(start, end)
        start = end


def _shape(element: Element, styles: Styles) -> Shape:
    style, geometry = styles(attributes(element).get("style-name")), attributes(element.find("{*}enhanced-geometry"))
    is_text_box, has_outline = element.find("{*}text-box") is not None, style.get("stroke") != "none"
    is_solid = style.get("fill", "solid") == "solid" and style.get("opacity", "100%") == "100%"
    return Shape(
        is_rectangle=tag(element) == "rect" or is_text_box or geometry.get("type") in _RECTANGLES,
        fill=from_hex(style.get("fill-color")) if is_solid else None,
        outline=from_hex(style.get("stroke-color")) if has_outline else None,
        outline_width=(points(style.get("stroke-width")) or 1) if has_outline else 0,
        has_text=bool("".join(element.itertext()).strip()),
    )


def _box(element: Element) -> Box | None:
    if tag(element) not in _SHAPES:
        return None
    own = {name: points(value) or 0 for name, value in attributes(element).items()}
    if {"x1", "y1", "x2", "y2"} <= own.keys():
        (left, right), (top, bottom) = (sorted((own[f"{axis}1"], own[f"{axis}2"])) for axis in "xy")
        return left, top, right, bottom
    left, top = own.get("x", 0), own.get("y", 0)
    return (left, top, left + own["width"], top + own["height"]) if {"width", "height"} <= own.keys() else None
