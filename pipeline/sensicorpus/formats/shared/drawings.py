"""The colours and shapes of DrawingML, in which .docx, .xlsx and .pptx files draw, and of the older VML."""

import colorsys
from collections.abc import Mapping
from itertools import chain

from sensicorpus.formats.shared.bars import Shape, anchor
from sensicorpus.formats.shared.css import points, rgba
from sensicorpus.formats.shared.packages import Element, attributes, tag
from sensicorpus.formats.shared.sight import BLACK, WHITE, Colour, from_hex

Theme = Mapping[str, Colour | None]

EMUS_IN_A_POINT = 12_700
_OPAQUE = 0.9
_ROLES = {"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2"}
_RECTANGLES = ("rect", "roundRect", "flowChartProcess")


def colour_of(fill: Element | None, theme: Theme) -> Colour | None:
    """Not known for one that is transparent, or changed in other ways than in its lightness."""
    if fill is None or not len(fill):
        return None
    value = fill[0].get("lastClr") or fill[0].get("val", "")
    if tag(fill[0]) == "schemeClr":
        colour = theme.get(value, theme.get(_ROLES.get(value, "")))
    else:
        colour = _named(value) if tag(fill[0]) == "prstClr" else from_hex(value)
    changes = {tag(each): _share(each.get("val", "0")) for each in fill[0]}
    if colour is None or changes.pop("alpha", 1) < _OPAQUE:
        return None
    if not changes or (colour == BLACK and changes.keys() == {"shade"}):
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
    lightness = lightness * changes.pop("lumMod", 1) + changes.pop("lumOff", 0)
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue, min(lightness, 1), saturation))
    return None if changes else (red, green, blue)


def shape_of(element: Element, theme: Theme) -> Shape:
    def paint(properties: Element | None, reference: str) -> Element | None:
        """Its own fill, or else that of its style."""
        own = () if properties is None else (each for each in properties if tag(each).endswith("Fill"))
        styled = (each for each in element.iterfind(f"{{*}}style/{{*}}{reference}") if each.get("idx") != "0")
        return next(chain(own, styled), None)

    def colour(fill: Element | None) -> Colour | None:
        return colour_of(fill, theme) if fill is not None and tag(fill) in ("solidFill", "fillRef", "lnRef") else None

    line = element.find("{*}spPr/{*}ln")
    outline, width = paint(line, "lnRef"), int(attributes(line).get("w", EMUS_IN_A_POINT)) / EMUS_IN_A_POINT
    return Shape(
        is_rectangle=attributes(element.find("{*}spPr/{*}prstGeom")).get("prst") in _RECTANGLES,
        fill=colour(paint(element.find("{*}spPr"), "fillRef")),
        outline=colour(outline),
        outline_width=0 if outline is None or tag(outline) == "noFill" else width,
        has_text=_has_text(element),
    )


def floating_anchor(element: Element, theme: Theme) -> str:
    """For a drawing in a Word file. Text stays in view if it lies in front of the shape, or flows around it."""
    if tag(element) != "anchor":
        return _vml_anchor(element)
    shape, place = element.find("{*}graphic/{*}graphicData/{*}wsp"), element.find(".//{*}positionV")
    if (
        shape is None
        or place is None
        or element.get("behindDoc") in ("1", "true")
        or element.find("{*}wrapNone") is None
    ):
        return ""
    offset, height = place.findtext("{*}posOffset"), int(attributes(element.find("{*}extent")).get("cy", 0))
    is_on_page = place.get("relativeFrom") not in ("paragraph", "line")
    top = int(offset) / EMUS_IN_A_POINT if offset else None
    return anchor(shape_of(shape, theme), top, height / EMUS_IN_A_POINT, is_on_page)


def _vml_anchor(element: Element) -> str:
    rules = (rule.partition(":") for rule in element.get("style", "").split(";"))
    style = {name.strip(): value.strip() for name, _, value in rules}
    is_wrapped = attributes(element.find("{*}wrap")).get("type", "none") != "none"
    if style.get("position") != "absolute" or style.get("z-index", "").startswith("-") or is_wrapped:
        return ""

    def colour(switch: str, name: str, default: Colour) -> Colour | None:
        written = element.get(name, "").partition(" ")[0]  # the number of a theme's colour may follow
        return None if element.get(switch) in ("f", "false") else _named(written) if written else default

    is_opaque, outline = "opacity" not in attributes(element.find("{*}fill")), colour("stroked", "strokecolor", BLACK)
    shape = Shape(
        is_rectangle=tag(element) in ("rect", "roundrect") or element.get("type") == "#_x0000_t202",  # a text box
        fill=colour("filled", "fillcolor", WHITE) if is_opaque else None,
        outline=outline,
        outline_width=(points(element.get("strokeweight")) or 1) if outline else 0,
        has_text=_has_text(element),
    )
    offsets = style.get("margin-top"), style.get("top"), element.get("from", "").partition(",")[2]
    top = sum(points(offset) or 0 for offset in offsets)
    is_on_page = style.get("mso-position-vertical-relative", "text") not in ("text", "line")
    return anchor(shape, top, points(style.get("height")) or 0, is_on_page)


def _share(written: str) -> float:
    return float(written[:-1]) / 100 if written.endswith("%") else int(written) / 100_000


def _named(colour: str) -> Colour | None:
    return found[0] if (found := rgba(colour)) else None


def _has_text(element: Element) -> bool:
    return any((each.text or "").strip() for each in element.iter("{*}t"))
