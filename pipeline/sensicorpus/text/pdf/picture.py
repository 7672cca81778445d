"""A page as it looks, in shades of grey."""

import re
from collections.abc import Iterator
from typing import TypeVar

import pypdfium2 as pdfium

from sensicorpus.text.pdf.drawings import Box

BLACK = 70
WHITE = 255
_IS_BLACK = bytes(shade <= BLACK for shade in range(256))
_RUN = re.compile(b"\1\1*")

Number = TypeVar("Number", int, float)


class Picture:
    def __init__(self, page: pdfium.PdfPage, scale: float, rotation: int = 0, is_rough: bool = False) -> None:
        """`scale` is in pixels per point, and `rotation` adds to the page's own. A rough picture samples its scans."""
        bitmap = page.render(scale=scale, rotation=rotation, grayscale=True, no_smoothimage=is_rough)
        self.width, self.height = bitmap.width, bitmap.height
        pixels = bytes(bitmap.buffer)
        self.rows = [pixels[start : start + self.width] for start in range(0, len(pixels), bitmap.stride)]
        converter = pdfium.PdfPosConv(page, (0, 0, self.width, self.height, rotation // 90))
        self._to_pixel, self._to_page = converter.to_bitmap, converter.to_page

    def locate(self, box: Box) -> tuple[int, int, int, int]:
        """A box of the page as left, top, right and bottom in pixels."""
        return _between(self._to_pixel(*box[:2]), self._to_pixel(*box[2:]))

    def shades(self, left: float, top: float, right: float, bottom: float) -> set[int]:
        columns = slice(max(int(left), 0), max(int(right) + 1, 0))
        return set(b"".join(row[columns] for row in self.rows[max(int(top), 0) : max(int(bottom) + 1, 0)]))

    def paint(self, box: Box, shade: int) -> None:
        left, top, right, bottom = (max(edge, 0) for edge in self.locate(box))
        for index, row in enumerate(self.rows[top:bottom], top):
            self.rows[index] = row[:left] + bytes([shade]) * len(row[left:right]) + row[right:]

    def black_patches(self, side: int) -> Iterator[Box]:
        """Boxes of the page that are solid black and at least `side` pixels each way."""
        # As one integer with a byte for each pixel, the whole picture is compared with its neighbours at once.
        black = int.from_bytes(b"".join(self.rows).translate(_IS_BLACK))
        for step in (1, self.width) * (side - 1):
            black &= black << 8 * step
        corners = black.to_bytes(self.width * self.height)
        for top in range(self.height):
            for run in _RUN.finditer(corners[top * self.width : (top + 1) * self.width]):
                yield _between(self._to_page(run.start(), top), self._to_page(run.end() + side - 1, top + side))

    def is_blank(self) -> bool:
        return len(set(self.rows)) < 2

    def as_pgm(self) -> bytes:
        return b"P5 %d %d 255\n" % (self.width, self.height) + b"".join(self.rows)


def _between(corner: tuple[Number, Number], opposite: tuple[Number, Number]) -> tuple[Number, Number, Number, Number]:
    (x, y), (other_x, other_y) = corner, opposite
    return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)
