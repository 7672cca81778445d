import pypdfium2 as pdfium
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from helpers.documents import read, saved
from helpers.pdfs import LINES, SENTENCE, pdf, raw_pdf, write
from sensicorpus.formats.documents import Drop


def test_labels_stay_beside_their_values(read_pdf):
    def draw(canvas):
        write(canvas, ["From:", "Sent:", "To:", "Subject:"])
        write(canvas, ["Ada Quill of Acme Labs", "Monday, May 7, 2001 9:15 AM", "Bo Reed and Cy Marsh", "Trial"], x=150)

    assert read_pdf(pdf(draw)).text.splitlines()[::3] == ["From:\tAda Quill of Acme Labs", "Subject:\tTrial"]


@pytest.mark.parametrize("offset", [0, 6])
def test_columns_stay_apart_when_drawn_row_by_row(read_pdf, offset, sentences_of):
    left = ["The left column tells of the", "first trial, which went well", "and ended in the summer."]
    right = ["The right one tells of the", "second trial, which did not", "and was stopped in May."]
    title = "A report on both of the trials at the northern farm"

    def draw(canvas):
        write(canvas, [title], y=275)
        for row in range(3):
            write(canvas, [left[row]], y=240 - 15 * row)
            write(canvas, [right[row]], x=215, y=240 - 15 * row - offset)

    assert sentences_of(read_pdf(pdf(draw)).text) == [title, " ".join(left), " ".join(right)]


PARAGRAPH = [
    "The second trial, which we ran in the spring at the",
    "northern farm and again in the autumn at the one in",
    "the south, failed as badly as the first one did, and",
    "nobody has told the growers about it.",
]


def test_a_sidebar_stays_out_of_the_prose_beside_it(read_pdf, sentences_of):
    names = ["Ada Quill", "Senior Partner", "Cy Marsh"]
    data = pdf(lambda canvas: (write(canvas, PARAGRAPH, x=120), write(canvas, names, x=10, step=20)))
    assert [each for each in sentences_of(read_pdf(data).text) if each not in names] == [" ".join(PARAGRAPH)]


@pytest.mark.parametrize("menu_at, prose_at", [(20, 100), (380, 20)])
def test_a_menu_of_single_words_stays_out_of_the_prose_beside_it(read_pdf, sentences_of, menu_at, prose_at):
    prose = [
        "The growers met in the spring and agreed that the price of",
        "seed was too high for any of them to go on paying it for",
        "another year, so they wrote to the mill and asked whether",
        "it would lower the price or lose all of its trade with them.",
    ]

    def draw(canvas):
        write(canvas, ["Home", "Shop", "News", "Help"], x=menu_at)
        write(canvas, prose, x=prose_at)

    assert " ".join(prose) in sentences_of(read_pdf(pdf(draw)).text)


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3)], ids=["down", "across"])
def test_the_pages_of_a_condensed_transcript_are_read_in_turn(read_pdf, sentences_of, order):
    count = 20
    answer = [f"then row {number} was sown and" for number in range(4 * count - 2)] + ["we went home."]
    lines = ["Q. What did you do?", f"A. And {answer[0]}", *answer[1:]]

    def draw(canvas):
        canvas.setFont("Courier", 5)
        for page, (x, y) in zip(order, [(20, 285), (20, 140), (220, 285), (220, 140)], strict=True):
            canvas.drawString(x + 100, y, f"Page {page + 1}")
            for number, line in enumerate(lines[page * count : (page + 1) * count], 1):
                canvas.drawString(x, y - 6 * number, f"{number:2}  {line}")

    assert sentences_of(read_pdf(pdf(draw)).text) == ["What did you do?", f"And {' '.join(answer)}"]


def test_an_answer_runs_on_over_the_pages_of_a_transcript(read_pdf, sentences_of):
    trees = ("Ash", "Box", "Elm", "Fir", "Gum", "Ivy", "Lime", "Nut", "Oak", "Pine", "Rye", "Teak", "Yew")
    answer = ["A.  We sold it to", *(f"{tree} Farm and" for tree in trees), "Ada Quill."]
    lines = ["Q.  Who bought the seed?", *answer]

    def page(number):
        def draw(canvas):
            write(canvas, [str(line) for line in range(1, 9)], x=20, step=24)
            write(canvas, lines[8 * number : 8 * number + 8], x=70, step=24)
            canvas.drawString(380, 280, str(number + 1))
            canvas.drawString(150, 20, "Hill Reporting Service")

        return draw

    assert sentences_of(read_pdf(pdf(page(0), page(1))).text) == ["Who bought the seed?", " ".join(answer)[4:]]


def test_a_footnote_stays_out_of_the_sentence_that_crosses_its_page(read_pdf, sentences_of):
    note = "1 The figures were never audited by anyone."

    def first_page(canvas):
        write(canvas, [*PARAGRAPH, LINES[0]])
        canvas.setFontSize(9)
        write(canvas, [note], y=140)

    data = pdf(first_page, lambda canvas: write(canvas, LINES[1:]))
    assert sentences_of(read_pdf(data).text) == [" ".join(PARAGRAPH), note, SENTENCE]


def test_a_double_spaced_paragraph_below_a_single_spaced_one(read_pdf, sentences_of):
    single = [LINES[0], "farm and then again in the autumn at the southern one,", "which is wetter, failed as well."]
    double = [
        "Its results were sent in confidence to the Northern",
        "Farmers' Union, which did not pass them on to",
        "its members.",
    ]
    data = pdf(lambda canvas: (write(canvas, single), write(canvas, double, y=160, step=28)))
    assert sentences_of(read_pdf(data).text) == [" ".join(single), " ".join(double)]


def test_hyphens_at_line_ends(read_pdf, sentences_of):
    lines = [
        "The people who ran the trial kept its results confi-",
        "dential, because they feared that the long-",
        "term effects on the soil and on the herbicide-",
        "tolerant crop would upset herbicide-tolerant sales.",
    ]
    assert sentences_of(read_pdf(pdf(lambda canvas: write(canvas, lines))).text) == [
        "The people who ran the trial kept its results confidential, because they feared that the long-term effects "
        "on the soil and on the herbicide-tolerant crop would upset herbicide-tolerant sales."
    ]


def test_ligatures_are_spelled_out(read_pdf):
    font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[200/fi/fl]>>"
    assert read_pdf(raw_pdf(font, r"(The \310rst \311ood)")).text == "The first flood"


def test_a_font_with_no_unicode_map_is_never_taken_for_text(read_pdf):
    font = (
        "/Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2"
        "/BaseFont/X/DW 500/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]"
    )
    glyphs = "".join(f"{ord(character) - 29:04x}" for character in LINES[0])
    document = read_pdf(raw_pdf(font, f"<{glyphs}>"), ocr=False)
    assert (document.text, document.drops) == ("", [Drop(1, "needs_ocr")])


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("by_attribute", [False, True])
def test_turned_pages(read_pdf, angle, by_attribute, sentences_of):
    def draw(canvas):
        canvas.setPageSize((420, 420))
        canvas.translate(210, 210)
        canvas.setPageRotation(angle) if by_attribute else canvas.rotate(angle)
        write(canvas, x=-170, y=0)

    assert sentences_of(read_pdf(pdf(draw)).text) == [SENTENCE]


def test_a_slanted_watermark_stays_out_of_the_rows(read_pdf, sentences_of):
    def draw(canvas):
        write(canvas)
        canvas.translate(100, 210)
        canvas.rotate(45)
        canvas.drawString(0, 0, "CONFIDENTIAL")

    assert sentences_of(read_pdf(pdf(draw)).text) == [SENTENCE]


def test_text_in_a_form_and_text_printed_twice(read_pdf, sentences_of):
    def draw(canvas):
        canvas.beginForm("figure")
        write(canvas)
        write(canvas, x=40.4)
        canvas.endForm()
        canvas.doForm("figure")

    assert sentences_of(read_pdf(pdf(draw)).text) == [SENTENCE]


def test_pleading_numbers_and_a_sentence_that_crosses_a_page(read_pdf, sentences_of):
    def page(number):
        def draw(canvas):
            write(canvas, [str(line) for line in range(1, 13)], x=15, y=270, step=20)
            write(canvas, [LINES[number]], y=70 if number == 0 else 265)
            write(canvas, [f"Quill against Acme - {number + 1}"], y=20)
            write(canvas, [f"ACME000010{number}"], x=320, y=20)

        return draw

    document = read_pdf(pdf(page(0), page(1)))
    assert (document.text.count("\f"), sentences_of(document.text)) == (1, [SENTENCE])


def test_encryption(read_pdf, sentences_of):
    assert sentences_of(read_pdf(pdf(write, encrypt=StandardEncryption("", "owner", canCopy=0))).text) == [SENTENCE]
    assert read_pdf(pdf(write, encrypt="secret")).drops == [Drop(None, "password")]


def test_blank_pages_and_the_page_limit(read_pdf):
    data = pdf(write, lambda canvas: None, write)
    assert read_pdf(data).drops == [Drop(2, "no_text")]
    assert read_pdf(data, max_pages=2).drops == [Drop(None, "too_many_pages")]


def test_a_raised_mark_does_not_join_a_figure(read_pdf):
    def draw(canvas):
        text = canvas.beginText(40, 240)
        for index, piece in enumerate(["It paid $400", "2", " in Dayton", "13", ", on the 4", "th", " of May."]):
            text.setFont("Helvetica", 7 if index % 2 else 11)
            text.setRise(4 if index % 2 else 0)
            text.textOut(piece)
        canvas.drawText(text)

    assert read_pdf(pdf(draw)).text == "It paid $400² in Dayton¹³, on the 4th of May."


def test_letters_that_are_printed_twice_are_read_once(read_pdf):
    line = "A committee will fill in 1100 forms."

    def draw(canvas):
        for shift in (0, 0.3):
            for index, letter in enumerate(line):
                canvas.drawString(40 + shift + canvas.stringWidth(line[:index]), 240, letter)

    assert (read_pdf(pdf(draw)).text, read_pdf(pdf(draw)).drops) == (line, [])


def test_a_file_inside_a_pdf_is_an_attachment():
    file = pdfium.PdfDocument(pdf(write))
    file.new_attachment("note.txt").set_data(b"Attached words.")
    assert [(each.suffix, each.name, each.text) for each in read("a.pdf", saved(file))][1:] == [
        (".1", "note.txt", "Attached words.")
    ]
