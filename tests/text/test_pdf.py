import io
import shutil
import struct

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageOps
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfgen.canvas import Canvas

from sensicorpus.errors import SensicorpusError
from sensicorpus.text import find_boilerplate
from sensicorpus.text.documents import NOTHING_TO_READ
from sensicorpus.text.extraction import ExtractOptions, extract
from sensicorpus.text.sentences import segment

LINES = ["The second trial, which we ran in the spring at the northern", "farm, failed as badly as the first one did."]
SENTENCE = " ".join(LINES)
SIZE = (420, 300)
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


@pytest.fixture(params=["pdfium", "pdfminer"])
def read(request):
    return lambda data, **options: extract("a.pdf", data, ExtractOptions(pdf_engine=request.param, **options))[0]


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


def test_labels_stay_beside_their_values(read):
    def draw(canvas):
        write(canvas, ["From:", "Sent:", "To:", "Subject:"])
        write(canvas, ["Ada Quill of Acme Labs", "Monday, May 7, 2001 9:15 AM", "Bo Reed and Cy Marsh", "Trial"], x=150)

    assert read(pdf(draw)).text.splitlines()[::3] == ["From:\tAda Quill of Acme Labs", "Subject:\tTrial"]


@pytest.mark.parametrize("offset", [0, 6])
def test_columns_stay_apart_when_drawn_row_by_row(read, offset, sentences_of):
    left = ["The left column tells of the", "first trial, which went well", "and ended in the summer."]
    right = ["The right one tells of the", "second trial, which did not", "and was stopped in May."]
    title = "A report on both of the trials at the northern farm"

    def draw(canvas):
        write(canvas, [title], y=275)
        for row in range(3):
            write(canvas, [left[row]], y=240 - 15 * row)
            write(canvas, [right[row]], x=215, y=240 - 15 * row - offset)

    assert sentences_of(read(pdf(draw)).text) == [title, " ".join(left), " ".join(right)]


def test_a_double_spaced_paragraph_below_a_single_spaced_one(read, sentences_of):
    single = [LINES[0], "farm and then again in the autumn at the southern one,", "which is wetter, failed as well."]
    double = [
        "Its results were sent in confidence to the Northern",
        "Farmers' Union, which did not pass them on to",
        "its members.",
    ]
    data = pdf(lambda canvas: (write(canvas, single), write(canvas, double, y=160, step=28)))
    assert sentences_of(read(data).text) == [" ".join(single), " ".join(double)]


def test_hyphens_at_line_ends(read, sentences_of):
    lines = [
        "The people who ran the trial kept its results confi-",
        "dential, because they feared that the long-",
        "term effects on the soil and on the herbicide-",
        "tolerant crop would upset herbicide-tolerant sales.",
    ]
    assert sentences_of(read(pdf(lambda canvas: write(canvas, lines))).text) == [
        "The people who ran the trial kept its results confidential, because they feared that the long-term effects "
        "on the soil and on the herbicide-tolerant crop would upset herbicide-tolerant sales."
    ]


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


def test_ligatures_are_spelled_out(read):
    font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[200/fi/fl]>>"
    assert read(raw_pdf(font, r"(The \310rst \311ood)")).text == "The first flood"


def test_a_font_with_no_unicode_map_is_never_taken_for_text(read):
    font = (
        "/Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2"
        "/BaseFont/X/DW 500/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]"
    )
    glyphs = "".join(f"{ord(character) - 29:04x}" for character in LINES[0])
    document = read(raw_pdf(font, f"<{glyphs}>"), ocr=False)
    assert (document.text, document.drops) == ("", [(1, "needs_ocr")])


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("by_attribute", [False, True])
def test_turned_pages(read, angle, by_attribute, sentences_of):
    def draw(canvas):
        canvas.setPageSize((420, 420))
        canvas.translate(210, 210)
        canvas.setPageRotation(angle) if by_attribute else canvas.rotate(angle)
        write(canvas, x=-170, y=0)

    assert sentences_of(read(pdf(draw)).text) == [SENTENCE]


def test_a_slanted_watermark_stays_out_of_the_rows(read, sentences_of):
    def draw(canvas):
        write(canvas)
        canvas.translate(100, 210)
        canvas.rotate(45)
        canvas.drawString(0, 0, "CONFIDENTIAL")

    assert sentences_of(read(pdf(draw)).text) == [SENTENCE]


def test_text_in_a_form_and_text_printed_twice(read, sentences_of):
    def draw(canvas):
        canvas.beginForm("figure")
        write(canvas)
        write(canvas, x=40.4)
        canvas.endForm()
        canvas.doForm("figure")

    assert sentences_of(read(pdf(draw)).text) == [SENTENCE]


def test_pleading_numbers_and_a_sentence_that_crosses_a_page(read, sentences_of):
    def page(number):
        def draw(canvas):
            write(canvas, [str(line) for line in range(1, 13)], x=15, y=270, step=20)
            write(canvas, [LINES[number]], y=70 if number == 0 else 265)
            write(canvas, [f"Quill against Acme - {number + 1}"], y=20)
            write(canvas, [f"ACME000010{number}"], x=320, y=20)

        return draw

    document = read(pdf(page(0), page(1)))
    assert (document.text.count("\f"), sentences_of(document.text)) == (1, [SENTENCE])


def test_encryption(read, sentences_of):
    assert sentences_of(read(pdf(write, encrypt=StandardEncryption("", "owner", canCopy=0))).text) == [SENTENCE]
    assert read(pdf(write, encrypt="secret")).drops == [(None, "password")]


def test_blank_pages_and_the_page_limit(read):
    data = pdf(write, lambda canvas: None, write)
    assert read(data).drops == [(2, "no_text")]
    assert read(data, max_pages=2).drops == [(None, "too_many_pages")]


# Over "northern" in the first line.
BOX = (308, 236, 52, 14)


def box(canvas, shade):
    canvas.saveState()
    canvas.setFillGray(shade)
    canvas.rect(*BOX, stroke=0, fill=1)
    canvas.restoreState()


def annotate(canvas, kind, **extra):
    x, y, width, height = BOX
    entries = {"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": PDFArray([x, y, x + width, y + height])}
    canvas._addAnnotation(PDFDictionary(entries | extra))


def label(canvas):
    canvas.setFillGray(1)
    canvas.drawString(315, 240, "(b)(6)")


def painted(picture):
    ImageDraw.Draw(picture).rectangle([3 * 308, 3 * 50, 3 * 360, 3 * 64], fill=0)
    return picture


def invisible_text(canvas):
    text = canvas.beginText(40, 240)
    text.setTextRenderMode(3)
    text.textLines(LINES)
    canvas.drawText(text)


def marker_pen(canvas):
    canvas.setLineWidth(14)
    canvas.line(308, 243, 360, 243)


COVERS = {
    "black box": [write, lambda canvas: box(canvas, 0)],
    "white box": [write, lambda canvas: box(canvas, 1)],
    "black under black": [lambda canvas: box(canvas, 0), write],
    "labelled box": [write, lambda canvas: box(canvas, 0), label],
    "marker pen": [write, marker_pen],
    "picture": [write, lambda canvas: canvas.drawImage(ImageReader(picture_of(write).point(lambda _: 0)), *BOX)],
    "redact annotation": [write, lambda canvas: annotate(canvas, "Redact")],
    "square annotation": [write, lambda canvas: annotate(canvas, "Square", IC=PDFArray([0, 0, 0]))],
    "painted scan": [lambda canvas: scan(painted(picture_of(write)))(canvas), invisible_text],
    "box on a turned page": [write, lambda canvas: box(canvas, 0), lambda canvas: canvas.setPageRotation(180)],
    "text removed": [lambda canvas: write(canvas, [LINES[0][:-9], LINES[1]]), lambda canvas: box(canvas, 0)],
}


@pytest.mark.parametrize("steps", COVERS.values(), ids=COVERS)
def test_text_under_a_redaction_is_gone_and_its_sentence_flagged(read, steps):
    text = read(pdf(lambda canvas: [step(canvas) for step in steps])).text
    [sentence] = segment(text, find_boilerplate(text))
    assert "northern" not in text
    assert (sentence.text, sentence.redacted) == (SENTENCE.replace(" northern", ""), True)


def jbig2(picture):
    """A picture as a PDF object in JBIG2, of one region in the fax coding that Pillow can write."""
    buffer = io.BytesIO()
    ImageOps.invert(picture).convert("1", dither=0).save(buffer, "TIFF", compression="group4", strip_size=2**24)
    tags = Image.open(buffer).tag_v2
    fax = buffer.getvalue()[tags[273][0] :][: tags[279][0]]
    size = struct.pack(">II", *picture.size)
    segments = [(48, size + bytes(11)), (38, size + bytes(9) + b"\1" + fax)]
    data = b"".join(struct.pack(">IBxBI", n, kind, 1, len(body)) + body for n, (kind, body) in enumerate(segments))
    return (
        f"<</Subtype/Image/Width {picture.width}/Height {picture.height}/ColorSpace/DeviceGray/BitsPerComponent 1"
        f"/Filter/JBIG2Decode/Length {len(data)}>>stream\n{data.decode('latin-1')}\nendstream"
    )


def test_a_box_painted_into_a_jbig2_scan_after_its_ocr(read):
    def text_over(picture):
        return read(raw_pdf("/Type/Font/Subtype/Type1/BaseFont/Helvetica", f"({LINES[0]})", jbig2(picture))).text

    assert text_over(picture_of(write)) == LINES[0]
    assert text_over(painted(picture_of(write))) == LINES[0].replace("northern", "█")


def test_highlights_and_white_on_black_hide_nothing(read, sentences_of):
    def highlighted(canvas):
        write(canvas)
        canvas.setFillColorRGB(1, 1, 0, alpha=0.4)
        canvas.rect(*BOX, stroke=0, fill=1)

    def reversed_out(canvas):
        canvas.rect(30, 215, 380, 40, fill=1)
        canvas.setFillGray(1)
        write(canvas)

    for draw in (highlighted, reversed_out):
        assert sentences_of(read(pdf(draw)).text) == [SENTENCE]


def stamped_scan(canvas):
    scan(picture_of(write))(canvas)
    write(canvas, ["Confidential - Produced Subject to Protective Order"], y=40)


@needs_tesseract
def test_scans_are_read_and_the_cache_changes_nothing(sentences_of):
    data = pdf(lambda canvas: write(canvas, ["A typed page."]), stamped_scan)
    [first], [second] = extract("a.pdf", data, ExtractOptions()), extract("a.pdf", data, ExtractOptions())
    assert first == second
    assert (first.ocr_pages, sentences_of(first.text)) == ([2], ["A typed page.", SENTENCE])


@needs_tesseract
@pytest.mark.parametrize("angle", [90, 180])
def test_a_turned_scan(angle, sentences_of):
    def draw(canvas):
        canvas.setPageSize((420, 420))
        canvas.translate(210, 210)
        canvas.rotate(angle)
        canvas.drawImage(ImageReader(picture_of(write)), -210, -150, *SIZE)

    assert sentences_of(extract("a.pdf", pdf(draw), ExtractOptions())[0].text) == [SENTENCE]


@needs_tesseract
def test_ocr_does_not_read_under_a_mark_for_redaction():
    data = pdf(lambda canvas: (scan(picture_of(write))(canvas), annotate(canvas, "Redact")))
    text = extract("a.pdf", data, ExtractOptions())[0].text
    [sentence] = segment(text, find_boilerplate(text))
    assert (sentence.text, sentence.redacted) == (SENTENCE.replace(" northern", ""), True)


@needs_tesseract
@pytest.mark.parametrize("keep_ocr", [True, False])
def test_ocr_is_kept_only_if_asked(keep_ocr, monkeypatch, tmp_path):
    monkeypatch.setenv("SENSICORPUS_CACHE", str(tmp_path))
    [document] = extract("a.pdf", pdf(stamped_scan), ExtractOptions(keep_ocr=keep_ocr))
    assert (document.ocr_pages, any(tmp_path.iterdir())) == ([1], keep_ocr)


@needs_tesseract
def test_a_blank_scan_is_empty_but_a_scrawl_is_unread():
    blank, scrawl = Image.new("L", (1260, 900), 250), Image.new("L", (1260, 900), 250)
    blank.putpixel((600, 400), 0)
    ImageDraw.Draw(scrawl).line([(100 + 9 * step, 200 + step * step % 431) for step in range(100)], fill=0, width=3)
    drops = extract("a.pdf", pdf(scan(blank), scan(scrawl)), ExtractOptions())[0].drops
    assert drops == [(1, "no_text"), (2, "illegible")]
    assert [reason in NOTHING_TO_READ for _, reason in drops] == [True, False]


def test_without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    data = pdf(write, stamped_scan)
    with pytest.raises(SensicorpusError, match="apt-get install tesseract-ocr"):
        extract("a.pdf", data, ExtractOptions())
    assert extract("a.pdf", data, ExtractOptions(ocr=False))[0].drops == [(2, "needs_ocr")]
