"""Pictures, read by OCR as the scanned pages of a PDF are. A TIFF may have many pages."""

from collections.abc import Iterator
from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.pdf.reader import Page, as_document, read_page
from sensicorpus.support.isolation import describe

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a")
_KINDS = ("PNG", "JPEG", "TIFF", "GIF")
# Screens and cameras name no resolution, or this one at most. Their pictures are taken to be no wider than a letter.
_SCREEN_DPI = 96
_LETTER_INCHES = 8.5
# In pixels. A smaller picture with no words in it is a logo or an ornament, not a page that was missed.
_SMALLEST_PAGE = 150_000


def _recognises(sample: Sample) -> bool:
    return sample.data.startswith(_SIGNATURES)


def _read(data: bytes, options: ExtractOptions) -> Reading:
    with Image.open(BytesIO(data), formats=_KINDS) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        if count > options.max_pages:
            raise Unreadable("too_many_pages")
        document = as_document(_pages(image, count, options))
        if image.width * image.height < _SMALLEST_PAGE:
            document.drops = [
                each._replace(reason="no_text") if each.reason == "illegible" else each for each in document.drops
            ]
    return Reading(document)


def _pages(image: Image.Image, count: int, options: ExtractOptions) -> Iterator[Page]:
    for index in range(count):
        try:
            image.seek(index)
            grey = _on_white(ImageOps.exif_transpose(image))
        except (OSError, ValueError) as error:
            yield Page(drops=[("unreadable", describe(error))])
            continue
        across, down = map(float, image.info.get("dpi", (0, 0)))
        if not (across > _SCREEN_DPI and down > 0):
            across = down = max(_SCREEN_DPI, grey.width / _LETTER_INCHES)
        with pdfium.PdfDocument.new() as file:
            width, height = 72 * grey.width / across, 72 * grey.height / down
            page, picture = file.new_page(width, height), pdfium.PdfImage.new(file)
            picture.set_bitmap(pdfium.PdfBitmap.from_pil(grey))
            picture.set_matrix(pdfium.PdfMatrix().scale(width, height))
            page.insert_obj(picture)
            yield read_page(page, 0, options)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda shade: shade / 256).convert("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("L")
    return image.convert("L")


FORMAT = Format("image", _read, _recognises)
