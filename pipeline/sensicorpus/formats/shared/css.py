"""The part of CSS that decides whether text shows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2.color3 import parse_color

from sensicorpus.formats.shared.sight import SMALLEST_PRINT, Colour, Look

Style = dict[str, str]

_LENGTH = re.compile(r"(-?\d*\.?\d+)(px|pt|em|rem|%|in|cm|mm|)")
_POINTS = {"px": 0.75, "": 0.75, "pt": 1, "em": 12, "rem": 12, "%": 0.12, "in": 72, "cm": 28, "mm": 2.8}
# In points. A box that is moved further left or up than this lies off the screen.
_OFF_SCREEN = -700
_COLOUR = re.compile(r"#\w+|\w+\([^)]*\)|\w+")
_SCREENS = re.compile(r"(?:only )?(?:all|screen)?")


class Styles:
    """What a page's style sheets and `style` attributes declare for each element."""

    def __init__(self, page: LexborHTMLParser) -> None:
        sheets = [each.text() for each in page.css("style") if _is_for_screens(each.attributes.get("media") or "")]
        rules = [rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))]
        self._declared: dict[int, list[tuple[Style, Style]]] = defaultdict(list)
        for selector, body in sorted(rules, key=lambda rule: _specificity(rule[0])):
            with suppress(SelectolaxError):  # A browser also passes over a selector that it does not know.
                for node in page.css(selector):
                    self._declared[node.mem_id].append(_declarations(body))

    def of(self, node: Any, own: str) -> Style:
        groups = [*self._declared.get(node.mem_id, ()), _declarations(own)]
        return {name: value for importance in (0, 1) for group in groups for name, value in group[importance].items()}


def _rules(sheet: list[Any]) -> Iterator[tuple[str, str]]:
    for rule in sheet:
        if rule.type == "qualified-rule":
            for selector in re.split(r",(?![^(]{0,200}\))", tinycss2.serialize(rule.prelude)):
                yield selector.strip(), tinycss2.serialize(rule.content)
        elif (
            rule.type == "at-rule"
            and rule.lower_at_keyword == "media"
            and rule.content
            and _is_for_screens(tinycss2.serialize(rule.prelude))
        ):
            yield from _rules(tinycss2.parse_rule_list(rule.content))


def _is_for_screens(media: str) -> bool:
    """For screens of any width."""
    return any(_SCREENS.fullmatch(each.strip()) for each in media.lower().split(","))


def _specificity(selector: str) -> tuple[int, int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:")), len(re.findall(r"(?:^|[\s>+~])\w", selector))


@lru_cache(maxsize=4096)
def _declarations(body: str) -> tuple[Style, Style]:
    """The ordinary ones, and those marked as important."""
    groups: tuple[Style, Style] = ({}, {})
    for each in tinycss2.parse_blocks_contents(body, skip_comments=True):
        if each.type == "declaration":
            name = each.lower_name.removesuffix("-line")
            name = "background" if name == "background-color" else name
            groups[each.important][name] = tinycss2.serialize(each.value).strip().lower()
    return groups


def look_of(style: Style, outer: Look) -> Look:
    if not style:
        return outer
    size, colour = points(style.get("font-size")), rgba(style.get("color", ""))
    is_clear = colour is not None and not colour[1]
    ground = outer.ground
    if "(" in re.sub(r"rgba?\(|hsla?\(", "", style.get("background", "") + style.get("background-image", "")):
        ground = None  # A picture or a gradient.
    elif (fill := rgba(style.get("background", ""))) and fill[1]:
        ground = fill[0] if fill[1] == 1 else None
    is_relative = style.get("font-size", "").endswith(("em", "%"))
    return Look(
        is_hidden=outer.is_hidden or is_clear or _is_off(style),
        is_struck=outer.is_struck or "line-through" in style.get("text-decoration", ""),
        is_raised=outer.is_raised or style.get("vertical-align") == "super",
        is_tiny=outer.is_tiny if size is None else size < SMALLEST_PRINT or (outer.is_tiny and is_relative),
        colour=colour[0] if colour else outer.colour,
        ground=ground,
    )


def _is_off(style: Style) -> bool:
    lengths = {name: length for name, value in style.items() if (length := points(value)) is not None}
    is_shut = any(lengths.get(name, 9) <= 1 for name in ("height", "max-height", "width", "max-width"))
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or lengths.get("opacity") == 0
        or (is_shut and "hidden" in style.get("overflow", ""))
        or any(lengths.get(name, 0) < _OFF_SCREEN for name in ("left", "top", "text-indent", "margin-left"))
    )


def points(value: str | None) -> float | None:
    match = _LENGTH.fullmatch(value or "")
    return float(match[1]) * _POINTS[match[2]] if match else None


@lru_cache(maxsize=1024)
def rgba(value: str) -> tuple[Colour, float] | None:
    """The first colour in a value, and its opacity. Word has a name of its own for black."""
    for word in _COLOUR.findall(value.replace("windowtext", "black")):
        if isinstance(colour := parse_color(word), tuple):
            return (round(255 * colour[0]), round(255 * colour[1]), round(255 * colour[2])), colour[3]
    return None
