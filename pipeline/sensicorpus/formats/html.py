"""HTML, parsed as a browser parses it."""

import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample
from sensicorpus.formats.shared.characters import tidy
from sensicorpus.formats.shared.css import Style, Styles, look_of
from sensicorpus.formats.shared.sight import BLACK, Look, Sight
from sensicorpus.support.decoding import decode

_START = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b")
# A page that can declare UTF-16 in ASCII is not in UTF-16.
_DECLARED = re.compile(
    rb"<(?:meta[^>]{1,200}?charset|\?xml[^>]{1,50}?encoding)\s*=\s*[\"']?(?!utf-16|unicode)([\w:.-]+)", re.I
)
_NOT_TEXT = {"script", "style", "-comment", "-doctype", "noembed", "noframes", "iframe"}
_LINES = {"address", "article", "aside", "caption", "center", "dd", "details", "div", "dt", "fieldset", "figcaption"}
_LINES |= {"footer", "form", "header", "hr", "legend", "main", "nav", "option", "section", "summary", "table"}
_PARAGRAPHS = {
    "blockquote",
    "dl",
    "figure",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "li",
    "ol",
    "p",
    "pre",
    "title",
    "tr",
    "ul",
}
# Stand-ins for the breaks around elements, since neighbours share theirs. No text holds them once it is tidy.
_LINE, _PARAGRAPH = "\r", "\f"
_BREAKS = dict.fromkeys(_LINES, _LINE) | dict.fromkeys(_PARAGRAPHS, _PARAGRAPH) | {"td": " ", "th": " ", "button": " "}
_STRUCK = {"text-decoration": "line-through"}
_DEFAULTS = {"s": _STRUCK, "strike": _STRUCK, "del": _STRUCK, "sup": {"vertical-align": "super"}}
_OLD_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background"}
_BARE_HEX = re.compile("^(?=[0-9a-f]{6}$)")
# Mailers pad their previews with characters of no width. Between letters, the same characters shape a word.
_PADDING = re.compile(r"\u034f|(?<![^\s\u034f])[\u200b-\u200d\xad]+")
_SPACE = re.compile(r"\s+")
_GAP = re.compile(r"[ \n\r\f]{2,}|[\r\f]")


def _recognises(sample: Sample) -> bool:
    # Under these names, a web page is a server's refusal that was saved in place of the download.
    return sample.ending not in (".pdf", ".docx") and bool(_START.match(sample.head))


def _read(data: bytes, options: ExtractOptions) -> Reading:
    declared, sight = _DECLARED.search(data, 0, 8192), Sight()
    return sight.reading(html_text(decode(data, declared[1].decode() if declared else None), sight))


def html_text(html: str, sight: Sight) -> str:
    return _GAP.sub(_gap, "".join(_pieces(LexborHTMLParser(tidy(html)), sight))).strip()


def _gap(match: re.Match[str]) -> str:
    """A `<br>` at the end of a block adds nothing, but one between two blocks is an empty line."""
    gap = match[0].replace(" ", "")
    if _PARAGRAPH in gap or gap.count("\n") > 1 or f"{_LINE}\n" in gap:
        return "\n\n"
    return "\n" if gap else " "


def _pieces(page: LexborHTMLParser, sight: Sight) -> Iterator[str]:
    styles = Styles(page)
    # A stack in place of recursion, since tags that are never closed nest without end.
    waiting: list[tuple[Any, Look, bool]] = [(page.root, Look(colour=BLACK), False)]
    while waiting:
        node, look, keeps_lines = waiting.pop()
        if isinstance(node, str):
            yield node
        elif (name := node.tag) == "-text":
            text = _PADDING.sub("", node.text_content or "")
            lines = tidy(text).split("\n") if keeps_lines else [text]
            yield sight.show("\n".join(_SPACE.sub(" ", line) for line in lines), look)
        elif name not in _NOT_TEXT:
            attributes = node.attributes
            style = _implied(name, attributes) | styles.of(node, attributes.get("style") or "")
            look = look_of(style, look)
            keeps_lines |= name in ("pre", "textarea") or style.get("white-space", "").startswith("pre")
            edge = "" if look.is_hidden else _BREAKS.get(name, "")
            yield "\n" if name == "br" and not look.is_hidden else edge
            if name == "input" and attributes.get("type", "text") == "text":
                yield sight.show(f" {_SPACE.sub(' ', attributes.get('value') or '')} ", look)
            waiting.append((edge, look, False))
            waiting += [(child, look, keeps_lines) for child in reversed(list(node.iter(include_text=True)))]


def _implied(name: str, attributes: dict[str, str | None]) -> Style:
    """The style that an element has by its name and its attributes."""
    style = dict(_DEFAULTS.get(name, {}))
    style |= {
        new: _BARE_HEX.sub("#", (attributes[old] or "").lower())
        for old, new in _OLD_ATTRIBUTES.items()
        if old in attributes
    }
    if "hidden" in attributes:
        style["display"] = "none"
    if attributes.get("background"):
        style["background-image"] = "url()"
    if name == "a" and "href" in attributes:
        style["color"] = "blue"
    return style


FORMAT = Format("html", _read, _recognises, (".html", ".htm", ".xhtml"))
