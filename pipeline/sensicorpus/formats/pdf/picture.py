"""A page as it looks, in shades of grey."""

from collections.abc import Collection

import pypdfium2 as pdfium

from sensicorpus.formats.pdf.drawings import Box

BLACK = 70
WHITE = 255
# Less contrast than this, out of 255, and no letter shows.
FLAT = 24


def _is_flat(shades: Collection[int], brightest: int) -> bool:
    return bool(shades) and (lightest := max(shades)) <= brightest and lightest - min(shades) < FLAT


class Picture:
    def __init__(self, page: pdfium.PdfPage, scale: float, rotation: int = 0, is_rough: bool = False) -> None:
        """`scale` is in pixels per point, and `rotation` adds to the page's own. A rough picture samples its scans."""
        bitmap = page.render(scale=scale, rotation=rotation, grayscale=True, no_smoothimage=is_rough)
        self.width, self.height = bitmap.width, bitmap.height
        pixels = bytes(bitmap.buffer)
        self.rows = [pixels[start : start + self.width] for start in range(0, len(pixels), bitmap.stride)]
        # Boxes are placed by arithmetic, since a call into PDFium for each costs more than looking at it.
        to_page = pdfium.PdfPosConv(page, (0, 0, self.width, self.height, rotation // 90)).to_page
        self._is_turned = (page.get_rotation() + rotation) % 180 != 0
        corner, opposite = (to_page(*at)[:: -1 if self._is_turned else 1] for at in ((0, 0), (self.width, self.height)))
        self.origin = corner
        self.scales = self.width / (opposite[0] - corner[0]), self.height / (opposite[1] - corner[1])

    def locate(self, box: Box) -> tuple[int, int, int, int]:
        """A box of the page as left, top, right and bottom in pixels."""
        x, y, other_x, other_y = (box[1], box[0], box[3], box[2]) if self._is_turned else box
        (origin_x, origin_y), (scale_x, scale_y) = self.origin, self.scales
        left, right = round((x - origin_x) * scale_x), round((other_x - origin_x) * scale_x)
        top, bottom = round((y - origin_y) * scale_y), round((other_y - origin_y) * scale_y)
        return min(left, right), min(top, bottom), max(left, right), max(top, bottom)

    def is_flat(self, box: Box, brightest: int = WHITE) -> bool:
        """Whether a box of the page is all of one shade, and that no lighter than `brightest`."""
        left, top, right, bottom = self.locate(box)
        # Nearly every word shows on its middle row alone, which is much quicker to look at.
        middle = (top + bottom) // 2
        line = self.rows[middle][max(left, 0) : max(right + 1, 0)] if 0 <= middle < self.height else b""
        return _is_flat(line, brightest) and _is_flat(self.shades(left, top, right, bottom), brightest)

    def shades(self, left: float, top: float, right: float, bottom: float) -> set[int]:
        columns = slice(max(int(left), 0), max(int(right) + 1, 0))
        return set(b"".join(row[columns] for row in self.rows[max(int(top), 0) : max(int(bottom) + 1, 0)]))

    def paint(self, box: Box, shade: int) -> None:
        left, top, right, bottom = (max(edge, 0) for edge in self.locate(box))
        for index, row in enumerate(self.rows[top:bottom], top):
            self.rows[index] = row[:left] + bytes([shade]) * len(row[left:right]) + row[right:]

    def is_blank(self) -> bool:
        return len(set(self.rows)) < 2

    def as_pgm(self) -> bytes:
        return b"P5 %d %d 255\n" % (self.width, self.height) + b"".join(self.rows)
