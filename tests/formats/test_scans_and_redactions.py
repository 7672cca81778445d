import io
import shutil
import struct

import pytest
from PIL import Image, ImageDraw, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName

from helpers.pdfs import LINES, SENTENCE, SIZE, pdf, picture_of, raw_pdf, scan, write
from sensicorpus.formats.documents import NOTHING_TO_READ, Drop
from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text import find_boilerplate
from sensicorpus.text.sentences import segment

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")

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


def white_band(canvas):
    canvas.saveState()
    canvas.setFillGray(1)
    canvas.rect(0, 236, SIZE[0], 14, stroke=0, fill=1)
    canvas.restoreState()


def typed_over(canvas):
    """A word with the same outline as the one under the box."""
    write(canvas, [LINES[0].replace("northern", "nehtrorn")])


def painted(picture, shade=0, right=360):
    ImageDraw.Draw(picture).rectangle([3 * 308, 3 * 50, 3 * right, 3 * 64], fill=shade)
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
    "printed twice, then boxed": [write, white_band, write, lambda canvas: box(canvas, 0), label],
    "marker pen": [write, marker_pen],
    "picture": [write, lambda canvas: canvas.drawImage(ImageReader(picture_of(write).point(lambda _: 0)), *BOX)],
    "redact annotation": [write, lambda canvas: annotate(canvas, "Redact")],
    "square annotation": [write, lambda canvas: annotate(canvas, "Square", IC=PDFArray([0, 0, 0]))],
    "painted scan": [lambda canvas: scan(painted(picture_of(write)))(canvas), invisible_text],
    "scan painted white": [lambda canvas: scan(painted(picture_of(write), 255))(canvas), invisible_text],
    "half a word painted": [lambda canvas: scan(painted(picture_of(write), right=335))(canvas), invisible_text],
    "turned scan painted white": [
        lambda canvas: scan(painted(picture_of(write), 255))(canvas),
        invisible_text,
        lambda canvas: canvas.setPageRotation(180),
    ],
    "box on a turned page": [write, lambda canvas: box(canvas, 0), lambda canvas: canvas.setPageRotation(180)],
    "text removed": [lambda canvas: write(canvas, [LINES[0][:-9], LINES[1]]), lambda canvas: box(canvas, 0)],
}


@pytest.mark.parametrize("steps", COVERS.values(), ids=COVERS)
def test_text_under_a_redaction_is_gone_and_its_sentence_flagged(read_pdf, steps):
    text = read_pdf(pdf(lambda canvas: [step(canvas) for step in steps])).text
    [sentence] = segment(text, find_boilerplate(text))
    assert "northern" not in text
    assert (sentence.text, sentence.redacted) == (SENTENCE.replace(" northern", ""), True)


def test_text_that_is_printed_again_on_a_band_of_ground_stays(read_pdf):
    text = read_pdf(pdf(lambda canvas: [step(canvas) for step in (write, white_band, write)])).text
    assert " ".join(text.split()) == SENTENCE


def test_a_word_stays_hidden_if_its_line_is_typed_again_with_another_of_the_same_outline(read_pdf):
    text = read_pdf(pdf(lambda canvas: [step(canvas) for step in (write, white_band, typed_over)])).text
    assert "northern" not in text
    assert "farm, failed" in text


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


def test_a_box_painted_into_a_jbig2_scan_after_its_ocr(read_pdf):
    def text_over(picture):
        return read_pdf(raw_pdf("/Type/Font/Subtype/Type1/BaseFont/Helvetica", f"({LINES[0]})", jbig2(picture))).text

    assert text_over(picture_of(write)) == LINES[0]
    for shade in (0, 255):
        assert text_over(painted(picture_of(write), shade)) == LINES[0].replace("northern", "█")


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_faint_scan_on_grey_paper_hides_nothing(read_pdf, angle, sentences_of):
    def draw(canvas):
        canvas.setPageSize((420, 420))
        canvas.setPageRotation(angle)
        scan(picture_of(write).point(lambda shade: 150 + shade // 4))(canvas)
        invisible_text(canvas)

    assert sentences_of(read_pdf(pdf(draw), ocr=False).text) == [SENTENCE]


@needs_tesseract
def test_a_scan_whose_text_layer_is_misplaced_is_read_again(read_pdf, sentences_of):
    def draw(canvas):
        scan(picture_of(write))(canvas)
        canvas.translate(0, -100)
        invisible_text(canvas)

    document = read_pdf(pdf(draw))
    assert (document.ocr_pages, sentences_of(document.text)) == ([1], [SENTENCE])


def test_highlights_and_white_on_black_hide_nothing(read_pdf, sentences_of):
    def highlighted(canvas):
        write(canvas)
        canvas.setFillColorRGB(1, 1, 0, alpha=0.4)
        canvas.rect(*BOX, stroke=0, fill=1)

    def reversed_out(canvas):
        canvas.rect(30, 215, 380, 40, fill=1)
        canvas.setFillGray(1)
        write(canvas)

    for draw in (highlighted, reversed_out):
        assert sentences_of(read_pdf(pdf(draw)).text) == [SENTENCE]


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
    assert drops == [Drop(1, "no_text"), Drop(2, "illegible")]
    assert [reason in NOTHING_TO_READ for _, reason, _ in drops] == [True, False]


def test_without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    data = pdf(write, stamped_scan)
    with pytest.raises(SensicorpusError, match="apt-get install tesseract-ocr"):
        extract("a.pdf", data, ExtractOptions())
    assert extract("a.pdf", data, ExtractOptions(ocr=False))[0].drops == [Drop(2, "needs_ocr")]
