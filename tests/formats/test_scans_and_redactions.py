import io
import random
import shutil
import struct

import pytest
from PIL import Image, ImageDraw, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString

from helpers.pdfs import LINES, SENTENCE, SIZE, pdf, picture_of, raw_pdf, scan, write
from sensicorpus.formats.documents import NOTHING_TO_READ, Drop
from sensicorpus.formats.extraction import ExtractOptions, extract
from sensicorpus.formats.pdf.reader import open_pdf, read_page
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.text import find_boilerplate
from sensicorpus.text.page_numbers import PageNumbers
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


LABEL = "BT /F 12 Tf 7 4 Td (\\(b\\)\\(6\\)) Tj ET"
LABELLED_BOX = f"0 0 52 14 re f 1 g {LABEL}"


def appearance(canvas, kind, content):
    font = {"Type": PDFName("Font"), "Subtype": PDFName("Type1"), "BaseFont": PDFName("Helvetica")}
    resources = PDFDictionary({"Font": PDFDictionary({"F": PDFDictionary(font)})})
    form = PDFDictionary({"Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, *BOX[2:]]), "Resources": resources})
    annotate(canvas, kind, AP=PDFDictionary({"N": canvas._doc.Reference(PDFStream(form, content))}))


def in_two_parts(canvas, hide):
    start, word = LINES[0].rsplit(" ", 1)
    write(canvas, [start, LINES[1]])
    hide()
    canvas.drawString(40 + canvas.stringWidth(f"{start} "), 240, word)


def clip(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 10, 10)
    canvas.clipPath(path, stroke=0)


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
    "nearly black under black": [lambda canvas: box(canvas, 0.13), write],
    "labelled box": [write, lambda canvas: box(canvas, 0), label],
    "printed twice, then boxed": [write, white_band, write, lambda canvas: box(canvas, 0), label],
    "marker pen": [write, marker_pen],
    "picture": [write, lambda canvas: canvas.drawImage(ImageReader(picture_of(write).point(lambda _: 0)), *BOX)],
    "redact annotation": [write, lambda canvas: annotate(canvas, "Redact")],
    "square annotation": [write, lambda canvas: annotate(canvas, "Square", IC=PDFArray([0, 0, 0]))],
    "labelled annotation": [write, lambda canvas: appearance(canvas, "FreeText", LABELLED_BOX)],
    "line annotation": [write, lambda canvas: appearance(canvas, "Line", "14 w 0 7 m 52 7 l S")],
    "line annotation with no appearance": [write, lambda canvas: annotate(canvas, "Line")],
    "round box": [write, lambda canvas: canvas.roundRect(*BOX, 3, stroke=0, fill=1)],
    "thin marker pen": [write, lambda canvas: (canvas.setLineWidth(8), canvas.line(308, 243.5, 360, 243.5))],
    "white ink": [lambda canvas: in_two_parts(canvas, lambda: canvas.setFillGray(1))],
    "clear ink": [lambda canvas: in_two_parts(canvas, lambda: canvas.setFillAlpha(0))],
    "clipped": [lambda canvas: in_two_parts(canvas, lambda: clip(canvas))],
    "scan under a labelled white box": [
        lambda canvas: scan(picture_of(write))(canvas),
        invisible_text,
        lambda canvas: appearance(canvas, "FreeText", f"1 g 0 0 52 14 re f 0 g {LABEL}"),
    ],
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
    document = read_pdf(pdf(lambda canvas: [step(canvas) for step in steps]))
    [sentence] = segment(document.text, find_boilerplate(document.text))
    assert "northern" not in document.text
    assert document.drops == ([] if steps is COVERS["text removed"] else [Drop(1, "hidden_text", "8 characters")])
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


@pytest.mark.parametrize("how", ["invisible", "cropped", "tiny"])
def test_a_line_that_does_not_show_is_left_out(read_pdf, how, sentences_of):
    def draw(canvas):
        write(canvas)
        text = canvas.beginText(40, 40)
        text.setTextRenderMode(3 if how == "invisible" else 0)
        text.setFont("Helvetica", 0.8 if how == "tiny" else 12)
        text.textLine("Our limit is nine million.")
        canvas.drawText(text)

    document = read_pdf(pdf(draw, cropBox=(0, 100 if how == "cropped" else 0, *SIZE)))
    assert (sentences_of(document.text), document.drops) == ([SENTENCE], [Drop(1, "hidden_text", "21 characters")])


@pytest.mark.parametrize("seed", range(12))
def test_just_the_words_under_a_box_are_gone(seed):
    chance = random.Random(seed)
    font, size = chance.choice(["Helvetica", "Times-Roman", "Courier-Bold"]), chance.uniform(7, 11)
    words = list(dict.fromkeys(SENTENCE.replace(",", "").replace(".", "").split()))[:11]
    covered = chance.sample(words, 3)

    def draw(canvas):
        canvas.setPageSize((420, 420))
        canvas.setPageRotation(chance.choice([0, 90, 180, 270]))
        canvas.setFont(font, size)
        canvas.drawString(20, 200, " ".join(words))
        for word in covered:
            left = 20 + canvas.stringWidth("".join(f"{each} " for each in words[: words.index(word)]))
            canvas.setFillColorRGB(*chance.choice([(0, 0, 0), (1, 1, 1), (0.8, 0.1, 0.1)]))
            canvas.rect(left - 0.5, 200 - 0.25 * size, canvas.stringWidth(word) + 1, 1.1 * size, stroke=0, fill=1)

    [document] = extract("a.pdf", pdf(draw), ExtractOptions())
    assert document.text.split() == ["█" if word in covered else word for word in words]


@pytest.mark.parametrize("shade", [(0.75, 0.75, 0.75), (1, 1, 0), (0, 0.6, 0)])
def test_pale_and_coloured_text_shows(read_pdf, shade):
    document = read_pdf(pdf(lambda canvas: (canvas.setFillColorRGB(*shade), write(canvas))))
    assert (" ".join(document.text.split()), document.drops) == (SENTENCE, [])


def test_struck_words_are_left_out_but_underlined_and_ruled_ones_stay(read_pdf, sentences_of):
    for strike in (lambda canvas: canvas.line(310, 243.5, 356, 243.5), lambda canvas: annotate(canvas, "StrikeOut")):
        document = read_pdf(pdf(lambda canvas, strike=strike: (write(canvas), strike(canvas))))
        assert sentences_of(document.text) == [SENTENCE.replace(" northern", "")]
        assert document.drops == [Drop(1, "struck_text", "8 characters")]
    for line in [(310, 238.5, 356, 238.5), (0, 243.5, 420, 243.5)]:
        document = read_pdf(pdf(lambda canvas, line=line: (write(canvas), canvas.line(*line))))
        assert (sentences_of(document.text), document.drops) == ([SENTENCE], [])


@pytest.mark.parametrize("is_drawn", [True, False])
def test_the_values_of_a_form_are_read(read_pdf, is_drawn):
    def draw(canvas):
        canvas.acroForm.textfield(name="a", value="He told me to burn it.", x=40, y=100, width=300, height=20)
        canvas.acroForm.textfield(name="b", value="Larkspur", x=40, y=60, annotationFlags="hidden")

    data = pdf(draw)
    document = read_pdf(data if is_drawn else data.replace(b"/AP ", b"/XX "))
    assert (document.text, document.drops) == ("He told me to burn it.", [Drop(1, "hidden_text", "8 characters")])


def test_a_comment_follows_its_page(read_pdf):
    data = pdf(
        lambda canvas: (
            write(canvas),
            annotate(canvas, "Text", Rect=PDFArray([5, 5, 20, 20]), Contents=PDFString("Tell nobody.")),
        )
    )
    assert read_pdf(data).text.endswith("did.\n\nTell nobody.")


def scan_beside_text(canvas):
    write(canvas, ["The engineer's note from that night is shown below, just as she wrote it down."] * 2, x=5, y=280)
    canvas.drawImage(ImageReader(picture_of(write).crop((0, 100, 1260, 400))), 0, 50, 420, 100)


@needs_tesseract
def test_a_scan_beside_typed_text_is_read(sentences_of):
    [document] = extract("a.pdf", pdf(scan_beside_text), ExtractOptions())
    assert (document.text.count("engineer's"), sentences_of(document.text)[-1]) == (2, SENTENCE)
    assert extract("a.pdf", pdf(scan_beside_text), ExtractOptions(ocr=False))[0].drops == [Drop(1, "needs_ocr")]


@needs_tesseract
@pytest.mark.parametrize("angle", [0, 90])
def test_the_words_of_a_scan_are_placed_on_the_page(angle):
    def draw(canvas):
        canvas.setPageSize((420, 420))
        canvas.setPageRotation(angle)
        scan(picture_of(write))(canvas)

    words = read_page(open_pdf(pdf(draw))[0], 0, ExtractOptions()).words
    [box] = [word.box for word in words if word.text == "northern"]
    assert box == pytest.approx((308, 239, 352, 251), abs=3)


@needs_tesseract
def test_words_whose_ligature_has_no_name_are_read_by_ocr(read_pdf):
    names = "begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <0C> <0000> endbfchar endcmap"
    font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[12/fi]>>"
    data = raw_pdf(f"{font}/ToUnicode 5 0 R", r"(The of\014ce had the \014nal word on it.)")
    data = data.replace(b"null", f"<</Length {len(names)}>>stream\n{names}\nendstream".encode())
    assert read_pdf(data).text == "The office had the final word on it."
    assert read_pdf(data, ocr=False).drops == [Drop(1, "needs_ocr")]


@needs_tesseract
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_pictures_are_read_by_ocr(kind, sentences_of):
    picture, buffer = picture_of(write), io.BytesIO()
    if kind == "TIFF":
        pages = [each.convert("1", dither=0) for each in (Image.new("L", picture.size, 255), picture)]
        pages[0].save(buffer, kind, save_all=True, append_images=pages[1:], compression="group4", dpi=(216, 216))
    else:
        picture.save(buffer, kind)
    [document] = extract("page", buffer.getvalue(), ExtractOptions())
    page = PageNumbers(document.text, document.format).at(document.text.index("The"))
    assert (sentences_of(document.text), [page]) == ([SENTENCE], document.ocr_pages)
    assert document.drops == [Drop(1, "no_text")] * (page - 1) and page == (2 if kind == "TIFF" else 1)
    assert extract("page", buffer.getvalue(), ExtractOptions(ocr=False))[0].drops[-1] == Drop(page, "needs_ocr")
