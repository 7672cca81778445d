"""A page as it looks, in shades of grey."""

import pypdfium2 as pdfium

from sensicorpus.text.pdf.drawings import Box

BLACK = 70
WHITE = 255
_IS_BLACK = bytes(shade <= BLACK for shade in range(256))


class Picture:
    def __init__(self, page: pdfium.PdfPage, scale: float, rotation: int = 0, is_rough: bool = False) -> None:
        """`scale` is in pixels per point, and `rotation` adds to the page's own. A rough picture samples its scans."""
        bitmap = page.render(scale=scale, rotation=rotation, grayscale=True, no_smoothimage=is_rough)
        self.width, self.height = bitmap.width, bitmap.height
        pixels = bytes(bitmap.buffer)
        self.rows = [pixels[start : start + self.width] for start in range(0, len(pixels), bitmap.stride)]
        self._to_pixel = pdfium.PdfPosConv(page, (0, 0, self.width, self.height, rotation // 90)).to_bitmap

    def locate(self, box: Box) -> tuple[int, int, int, int]:
        """A box of the page as left, top, right and bottom in pixels."""
        (left, right), (top, bottom) = map(sorted, zip(self._to_pixel(*box[:2]), self._to_pixel(*box[2:]), strict=True))
        return left, top, right, bottom

    def shades(self, left: float, top: float, right: float, bottom: float) -> set[int]:
        columns = slice(max(int(left), 0), max(int(right) + 1, 0))
        return set(b"".join(row[columns] for row in self.rows[max(int(top), 0) : max(int(bottom) + 1, 0)]))

    def paint(self, box: Box, shade: int) -> None:
        left, top, right, bottom = (max(edge, 0) for edge in self.locate(box))
        for index, row in enumerate(self.rows[top:bottom], top):
            self.rows[index] = row[:left] + bytes([shade]) * len(row[left:right]) + row[right:]

    def has_black_square(self, side: int) -> bool:
        # As one integer with a byte for each pixel, the whole picture is compared with its neighbours at once.
        black = int.from_bytes(b"".join(self.rows).translate(_IS_BLACK))
        for step in (1, self.width) * (side - 1):
            black &= black >> 8 * step
        return black > 0

    def is_blank(self) -> bool:
        return len(set(self.rows)) < 2

    def as_pgm(self) -> bytes:
        return b"P5 %d %d 255\n" % (self.width, self.height) + b"".join(self.rows)
