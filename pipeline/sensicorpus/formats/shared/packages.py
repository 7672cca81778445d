"""Zip files of XML parts, as Office and OpenDocument write them."""

import posixpath
from io import BytesIO
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from sensicorpus.formats.documents import ExtractOptions, Member, Unreadable
from sensicorpus.formats.shared.sight import Colour, from_hex

Element = Any
RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# In square EMUs, of which an inch has 914,400. A smaller picture is a logo or an ornament.
SMALLEST_PICTURE = 2.5 * 914_400**2


class Package(ZipFile):
    def __init__(self, data: bytes, options: ExtractOptions) -> None:
        super().__init__(BytesIO(data))
        if sum(entry.file_size for entry in self.filelist) > options.most_expanded_bytes:
            raise Unreadable("expands_too_far")

    def xml(self, part: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
        try:
            return etree.fromstring(self.read(part), parser)
        except etree.XMLSyntaxError as error:
            if any(entry.type == etree.ErrorTypes.ERR_NO_MEMORY for entry in parser.error_log):
                raise MemoryError(f"while parsing {part}") from error
            raise

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by id. "" is the package itself."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.NameToInfo:
            return {}
        found = {}
        for link in self.xml(listing):
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            if target in self.NameToInfo:
                found[link.get("Id")] = posixpath.basename(link.get("Type", "")), target
        return found

    def linked(self, part: str, *kinds: str) -> list[str]:
        return sorted({target for kind, target in self.links(part).values() if kind in kinds})

    def main_part(self) -> str:
        return self.linked("", "officeDocument")[0]

    def member(self, part: str) -> Member:
        return Member(posixpath.basename(part), self.read(part))

    def title(self) -> str:
        return "".join(self.xml(part).findtext("{*}title", "") for part in self.linked("", "core-properties"))

    def theme_colours(self, part: str) -> dict[str, Colour | None]:
        """By their names in the theme of this part: dk1, lt1, accent1 and so on."""
        themes = [self.xml(theme) for theme in self.linked(part, "theme")]
        colours = [colour for theme in themes for colour in theme.iterfind("{*}themeElements/{*}clrScheme/*/*")]
        return {tag(each.getparent()): from_hex(each.get("lastClr") or each.get("val")) for each in colours}


def tag(element: Element) -> str:
    """Without its namespace, which differs between editions of a format."""
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}
