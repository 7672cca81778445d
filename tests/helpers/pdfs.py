"""Small PDFs for the tests."""

import io

import pypdfium2 as pdfium
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

LINES = ["The second trial, which we ran in the spring at the northern", "farm, failed as badly as the first one did."]
SENTENCE = " ".join(LINES)
SIZE = (420, 300)


def pdf(*pages, **options):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, SIZE, invariant=True, **options)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def write(canvas, lines=LINES, x=40, y=240, step=15):
    for number, line in enumerate(lines):
        canvas.drawString(x, y - step * number, line)


def picture_of(draw):
    return pdfium.PdfDocument(pdf(draw))[0].render(scale=3, grayscale=True).to_pil().copy()


def scan(picture):
    return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, *SIZE)


def raw_pdf(font, shown, picture=None):
    """With a picture, the text lies invisible over it, as OCR leaves it."""
    content = f"{'q 420 0 0 300 0 0 cm /P Do Q 3 Tr' if picture else ''} BT /F 12 Tf 40 240 Td {shown} Tj ET"
    resources = f"<</Font<</F<<{font}>>>>/XObject<</P 5 0 R>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 420 300]/Contents 4 0 R/Resources{resources}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        picture or "null",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode("latin-1")
