"""A page as it looks, in shades of grey."""

from collections.abc import Iterable

import numpy as np
import pypdfium2 as pdfium

from sensicorpus.formats.pdf.words import Box

BLACK = 70
WHITE = 255


class Picture:
    def __init__(
        self,
        page: pdfium.PdfPage,
        scale: float,
        seals: Iterable[Box] = (),
        rotation: int = 0,
        is_rough: bool = False,
        paper: int = WHITE,
    ) -> None:
        """`scale` is in pixels per point, and `rotation` adds to the page's own. A rough picture samples its scans."""
        bitmap = page.render(
            scale,
            rotation,
            may_draw_forms=False,
            grayscale=True,
            no_smoothimage=is_rough,
            fill_color=(paper, paper, paper, 255),
        )
        self.width, self.height = bitmap.width, bitmap.height
        self.pixels = bitmap.to_numpy().reshape(self.height, self.width)
        # Boxes are placed by arithmetic, since a call into PDFium for each costs more than looking at it.
        to_page = pdfium.PdfPosConv(page, (0, 0, self.width, self.height, rotation // 90)).to_page
        # The direction, on the page, of text that runs from left to right in the picture.
        self.turn = (page.get_rotation() + rotation) // 90 % 4
        corner, opposite = (to_page(*at)[:: -1 if self.turn % 2 else 1] for at in ((0, 0), (self.width, self.height)))
        self._origin = corner
        self._scales = self.width / (opposite[0] - corner[0]), self.height / (opposite[1] - corner[1])
        for box in seals:
            self.part(box)[:] = 0

    def place(self, box: Box) -> tuple[slice, slice]:
        """The rows and columns of a box of the page, one of each at least unless it lies off the page."""
        x, y, other_x, other_y = (box[1], box[0], box[3], box[2]) if self.turn % 2 else box
        (origin_x, origin_y), (scale_x, scale_y) = self._origin, self._scales
        left, right = (x - origin_x) * scale_x, (other_x - origin_x) * scale_x
        top, bottom = (y - origin_y) * scale_y, (other_y - origin_y) * scale_y
        left, right = (left, right) if left < right else (right, left)
        top, bottom = (top, bottom) if top < bottom else (bottom, top)
        return (
            slice(int(top) if top > 0 else 0, int(bottom) + 1 if bottom > 0 else 0),
            slice(int(left) if left > 0 else 0, int(right) + 1 if right > 0 else 0),
        )

    def part(self, box: Box) -> np.ndarray:
        return self.pixels[self.place(box)]

    def on_page(self, left: float, top: float, right: float, bottom: float) -> Box:
        """A box of pixels as a box of the page."""
        (origin_x, origin_y), (scale_x, scale_y) = self._origin, self._scales
        x, other_x = sorted((origin_x + left / scale_x, origin_x + right / scale_x))
        y, other_y = sorted((origin_y + top / scale_y, origin_y + bottom / scale_y))
        return (y, x, other_y, other_x) if self.turn % 2 else (x, y, other_x, other_y)

    def keep_only(self, boxes: Iterable[Box]) -> None:
        kept = np.full_like(self.pixels, WHITE)
        for place in map(self.place, boxes):
            kept[place] = self.pixels[place]
        self.pixels = kept

    def is_blank(self) -> bool:
        return bool((self.pixels == self.pixels[0]).all())

    def as_pgm(self) -> bytes:
        return b"P5 %d %d 255\n" % (self.width, self.height) + self.pixels.tobytes()


def scale_for(page: pdfium.PdfPage, scale: float, longest_side: int) -> float:
    """A poster is drawn smaller."""
    return min(scale, longest_side / max(page.get_size()))
