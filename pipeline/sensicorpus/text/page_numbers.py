"""The page that an offset into a document's text lies on."""

import re
from bisect import bisect_left

# Form feeds part pages in any format. These have a page even where they have only one.
_PAGED = ("pdf", "image", "ppt", "pptx")


class PageNumbers:
    def __init__(self, text: str, format: str) -> None:
        has_pages = format in _PAGED or "\f" in text
        self._breaks = [match.start() for match in re.finditer("\f", text)] if has_pages else None

    def at(self, offset: int) -> int | None:
        """Counted from 1, or None for a format without pages."""
        return None if self._breaks is None else bisect_left(self._breaks, offset) + 1
