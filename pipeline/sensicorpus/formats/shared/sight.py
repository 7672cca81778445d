"""The one rule for what a reader sees of styled text, and how the pieces make paragraphs and rows."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from sensicorpus.formats.documents import Document, Drop, Member, Reading
from sensicorpus.formats.shared.characters import HOLE, raised, tidy

Colour = tuple[int, int, int]
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
# In points. Smaller print is a row of dots.
SMALLEST_PRINT = 2
# Out of 255. The eye does not tell darker shades apart, such as a printer's black from a screen's.
NEAR_BLACK = 56

# Colours that differ by less than this in red, green and blue look the same.
_LEAST_CONTRAST = 28
_LONGEST_CELL = 7
_HOLES = re.compile(f"{HOLE}(?: ?{HOLE})+")


class Look(NamedTuple):
    """How a piece of text is set. A colour that is not known hides nothing."""

    is_hidden: bool = False
    is_struck: bool = False
    is_raised: bool = False
    is_tiny: bool = False
    colour: Colour | None = None
    ground: Colour | None = WHITE

    @property
    def blends_in(self) -> bool:
        if self.colour is None or self.ground is None:
            return False
        if max(self.colour + self.ground) <= NEAR_BLACK:
            return True
        return all(abs(own - other) < _LEAST_CONTRAST for own, other in zip(self.colour, self.ground, strict=True))


class Sight:
    """Lets through what shows of a document, and keeps count of the rest."""

    def __init__(self) -> None:
        # The slide that is being read.
        self.page: int | None = None
        self._unseen: Counter[tuple[int | None, str]] = Counter()
        self._notes: list[Drop] = []
        self._has_pictures = False

    def show(self, text: str, look: Look) -> str:
        if look.is_hidden or look.is_tiny or look.is_struck:
            self.leave_out(text, "hidden_text" if look.is_hidden or look.is_tiny else "struck_text")
            return "" if text.strip() or look.is_hidden else text
        if look.blends_in and any(map(str.isalnum, text)):
            # Unlike text that is switched off, it leaves a gap in its line.
            self.leave_out(text)
            return text.replace(text.strip(), HOLE)
        return raised(text) if look.is_raised else text

    def cover(self, text: str) -> str:
        """What a reader sees of a text that lies under something."""
        self.leave_out(text)
        return HOLE if text.strip() else text

    def leave_out(self, text: str, reason: str = "hidden_text") -> None:
        if count := sum(map(str.isalnum, text)):
            self._unseen[self.page, reason] += count

    def note(self, reason: str, detail: str) -> None:
        self._notes.append(Drop(self.page, reason, detail))

    def note_picture(self, is_small: bool = False) -> None:
        """A small one is a logo or an ornament, which matters only if there is nothing else."""
        self._has_pictures = True
        if not is_small:
            self.note("embedded_part", "picture")

    def take(self, document: Document) -> str:
        """The text of a part that another reader has read."""
        self._notes += [drop._replace(page=self.page) for drop in document.drops if drop.reason != "empty"]
        return document.text

    def drops(self) -> list[Drop]:
        """They say how much was hidden, and never what."""
        unseen = [Drop(page, reason, f"{count:,} characters") for (page, reason), count in self._unseen.items()]
        return unseen + list(dict.fromkeys(self._notes))

    def reading(self, *pages: str, title: str = "", members: Iterable[Member] = ()) -> Reading:
        text, drops = "\f".join(_HOLES.sub(HOLE, tidy(page)) for page in pages), self.drops()
        if not text.strip() and self._has_pictures and all(drop.detail == "picture" for drop in drops):
            drops = [Drop(None, "only_pictures")]
        return Reading(Document(text=text, title=title, drops=drops), list(members))


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block.strip())


def row(cells: Iterable[str]) -> str:
    """A row of short cells is data. Longer cells are prose that a table only lays out."""
    cells = list(cells)
    return "\t".join(cells) if all(len(cell.split()) <= _LONGEST_CELL for cell in cells) else paragraphs(cells)


def from_hex(code: str | None) -> Colour | None:
    """From RRGGBB, with or without a `#` or an opacity before it."""
    with suppress(ValueError):
        red, green, blue = bytes.fromhex((code or "")[-6:])
        return red, green, blue
    return None


def is_dark(colour: Colour | None) -> bool:
    return Look(colour=BLACK, ground=colour).blends_in
