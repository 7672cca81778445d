"""Every format of styled text obeys one rule, so each writes the same sentence with one part in each style."""

import datetime
import io
import struct

import docx
import openpyxl
import pptx
import pytest
import xlwt
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import parse_xml
from docx.shared import Pt, RGBColor
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Color, Font, PatternFill
from PIL import Image
from pptx.util import Inches

from helpers.documents import mail, read, reasons, saved, unzipped, zipped
from helpers.office import A, R, W, opendocument, ppt_of, record, word_97
from sensicorpus.formats.documents import Drop
from sensicorpus.text.page_numbers import PageNumbers

START, PART, END = "We offer $400", "92", " to settle."
EXPECTED = {
    "plain": ("We offer $40092 to settle.", []),
    "hidden": ("We offer $400 to settle.", ["hidden_text"]),
    "tiny": ("We offer $400 to settle.", ["hidden_text"]),
    "struck": ("We offer $400 to settle.", ["struck_text"]),
    "white": ("We offer $400█ to settle.", ["hidden_text"]),
    "blacked": ("We offer $400█ to settle.", ["hidden_text"]),
    "reversed": ("We offer $40092 to settle.", []),
    "raised": ("We offer $400⁹² to settle.", []),
}


def as_docx(style):
    file = docx.Document()
    paragraph = file.add_paragraph(START)
    font = paragraph.add_run(PART).font
    paragraph.add_run(END)
    font.hidden, font.strike, font.superscript = (style == each for each in ("hidden", "struck", "raised"))
    font.size = Pt(1 if style == "tiny" else 11)
    font.color.rgb = RGBColor(255, 255, 255) if style in ("white", "reversed") else None
    font.highlight_color = WD_COLOR_INDEX.BLACK if style in ("blacked", "reversed") else None
    return saved(file)


def as_doc(style):
    packed = {"hidden": "3c0881", "tiny": "434a0200", "struck": "370801", "white": "422a08", "blacked": "0c2a01"}
    packed |= {"reversed": "0c2a01 7068ffffff00", "raised": "482a01", "plain": "350881"}
    return word_97([(START, b""), (PART, bytes.fromhex(packed[style])), (f"{END}\r", b"")])


def as_rtf(style):
    words = {"hidden": r"\v", "tiny": r"\fs2", "struck": r"\strike", "white": r"\cf2", "blacked": r"\highlight1"}
    words |= {"reversed": r"\highlight1\cf2", "raised": r"\super", "plain": r"\v0"}
    colours = r"{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}"
    return rf"{{\rtf1\ansi{colours}{START}{{{words[style]} {PART}}}{END}}}".encode()


def as_html(style):
    rules = {"hidden": "display: none", "tiny": "font-size: 0", "struck": "text-decoration: line-through"}
    rules |= {"white": "color: #fff", "blacked": "background: black", "reversed": "background: #000; color: white"}
    rules |= {"raised": "vertical-align: super", "plain": "color: red"}
    return f"<html><style>p .x {{{rules[style]}}}</style><p>{START}<span class=x>{PART}</span>{END}".encode()


def as_odt(style):
    own = {"hidden": 'text:display="none"', "tiny": 'fo:font-size="1pt"', "white": 'fo:color="#ffffff"', "plain": ""}
    own |= {"struck": 'style:text-line-through-style="solid"', "raised": 'style:text-position="super 58%"'}
    own |= {"blacked": 'fo:background-color="#000000"', "reversed": 'fo:background-color="#000000" fo:color="#ffffff"'}
    return opendocument(
        "text",
        f'<text:p>{START}<text:span text:style-name="T1">{PART}</text:span>{END}</text:p>',
        f'<style:style style:name="T1"><style:text-properties {own[style]}/></style:style>',
    )


def slide_with(deck, text):
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    box = slide.shapes.add_textbox(Inches(1), Inches(1), Inches(6), Inches(1))
    box.text_frame.text = text
    return slide, box


def as_pptx(style):
    paragraph = slide_with(deck := pptx.Presentation(), START)[1].text_frame.paragraphs[0]
    run = paragraph.add_run()
    run.text, paragraph.add_run().text = PART, END
    white, black = (
        '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>',
        '<a:highlight><a:srgbClr val="000000"/></a:highlight>',
    )
    own = {"tiny": 'sz="100"', "struck": 'strike="sngStrike"', "raised": 'baseline="30000"'}.get(style, "")
    inner = {"hidden": "<a:noFill/>", "white": white, "blacked": black, "reversed": white + black}.get(style, "")
    run._r.insert(0, parse_xml(f"<a:rPr {A} {own}>{inner}</a:rPr>"))
    return saved(deck)


def as_xlsx(style):
    book = openpyxl.Workbook()
    book.active.title = "_"
    font = InlineFont(strike=style == "struck", sz=1 if style == "tiny" else 11)
    font.color, font.vertAlign = Color(theme=0 if style == "white" else 1), "superscript" if style == "raised" else None
    book.active["A1"] = CellRichText(START, TextBlock(font, PART), END)
    return saved(book)


def as_xls(style):
    own = {"tiny": "height 20", "struck": "struck_out on", "white": "colour white", "raised": "escapement superscript"}
    book = xlwt.Workbook()
    book.add_sheet("_").write_rich_text(0, 0, [START, (PART, xlwt.easyfont(own.get(style, "bold on"))), END])
    return saved(book)


WRITERS = {"docx": as_docx, "doc": as_doc, "rtf": as_rtf, "html": as_html, "opendocument": as_odt, "pptx": as_pptx}
CASES = [(format, write, style) for format, write in WRITERS.items() for style in EXPECTED]
# A part of a cell has no ground of its own, and cannot be switched off.
CASES += [
    (format, write, style)
    for format, write in {"xlsx": as_xlsx, "xls": as_xls}.items()
    for style in ("plain", "tiny", "struck", "white", "raised")
]


@pytest.mark.parametrize("format, write, style", CASES, ids=lambda each: each if isinstance(each, str) else "")
def test_what_a_reader_sees_also_as_an_attachment(format, write, style):
    message = mail()
    message.add_attachment(write(style), "application", "octet-stream", filename="no ending")
    document = read("a.eml", message.as_bytes())[1]
    assert (document.format, document.text.removeprefix("_\n\n"), reasons(document)) == (format, *EXPECTED[style])


def test_word_hides_by_style_and_strikes_what_was_deleted():
    file = docx.Document()
    file.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    file.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).base_style = file.styles["Secret"]
    paragraph = file.add_paragraph("We pay")
    paragraph.add_run(" nine", "Aside")
    paragraph._p.append(parse_xml(f"<w:del {W}><w:r><w:delText> six</w:delText></w:r></w:del>"))
    paragraph.add_run(" four.", "Aside").font.hidden = False
    deleted = bytes.fromhex("000881")
    aside, shown = bytes.fromhex("304a0100"), bytes.fromhex("304a0100 3c0881")
    old = word_97([("We pay", b""), (" nine", aside), (" six", deleted), (" four.\r", shown)], bytes.fromhex("3c0801"))
    drops = [Drop(None, "hidden_text", "4 characters"), Drop(None, "struck_text", "3 characters")]
    for data in (saved(file), old):
        assert [(each.text, each.drops) for each in read("a", data)] == [("We pay four.", drops)]


def test_an_old_word_file_shows_the_results_of_its_fields():
    data = word_97([('See \x13 HYPERLINK "x" \x13 PAGE \x141\x15 \x14the café\x15.\rNext.\r', b"")])
    assert read("a.doc", data)[0].text == "See the café.\n\nNext."
    assert reasons(read("a.doc", word_97([("?", b"")], flags=0x100))[0]) == ["password"]


def test_an_old_word_file_hides_what_a_quick_save_hid():
    [document] = read("a.doc", word_97([("Holt.\r", b"")], change=0x5C << 1 | 1 << 8))
    assert (document.text, reasons(document)) == ("", ["hidden_text"])


def with_parts(file, parts):
    """A docx with further parts, each given by its kind, its name and its bytes."""
    files = unzipped(saved(file))
    links = "".join(f'<Relationship Id="{kind}" Type="{R}/{kind}" Target="{name}"/>' for kind, name, _ in parts)
    listing = "word/_rels/document.xml.rels"
    files[listing] = files[listing].replace(b"</Relationships>", f"{links}</Relationships>".encode())
    return zipped(files | {f"word/{name}": data for _, name, data in parts})


def test_every_part_of_a_word_file_is_read_or_named():
    file, picture = docx.Document(), io.BytesIO()
    file.add_comment(file.add_paragraph("The body.").runs, "The comment.")
    file.sections[0].header.paragraphs[0].text = "The header."
    file.sections[0].footer.paragraphs[0].text = "The footer."
    Image.new("L", (9, 9)).save(picture, "PNG")
    file.add_picture(picture, Inches(5))
    file.element.body.insert(1, parse_xml(f'<w:altChunk {W} xmlns:r="{R}" r:id="aFChunk"/>'))
    embedded = f'<w:p {W} xmlns:r="{R}" xmlns:o="o"><w:r><o:OLEObject r:id="package"/></w:r></w:p>'
    file.element.body.insert(2, parse_xml(embedded))
    notes = f"<w:footnotes {W}><w:footnote><w:p><w:r><w:t>The note.</w:t></w:r></w:p></w:footnote></w:footnotes>"
    parts = [("footnotes", "footnotes.xml", notes), ("aFChunk", "chunk.html", "<p>The chunk.<s> Gone.</s>")]
    document, sheet = read("a.docx", with_parts(file, [*parts, ("package", "sheet.xlsx", as_xlsx("plain"))]))
    assert document.text.split("\n\n") == [
        f"The {each}." for each in ("body", "chunk", "note", "comment", "header", "footer")
    ]
    assert (reasons(document), sheet.suffix, sheet.format) == (["struck_text", "embedded_part"], ".1", "xlsx")


def test_a_dark_cell_turns_its_text_white():
    file = docx.Document()
    cell = file.add_table(1, 1).cell(0, 0)
    cell.paragraphs[0].add_run("Heading").bold = True
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {W} w:val="clear" w:fill="000000"/>'))
    assert [(each.text, each.drops) for each in read("a.docx", saved(file))] == [("Heading", [])]


def test_white_text_shows_only_in_a_shaded_cell_of_an_older_file():
    colours = rb"{\rtf1{\colortbl;\red0\green0\blue128;\red255\green255\blue255;}"
    rich = colours + rb"\trowd\cellx9\clcbpat1\cellx18\intbl\cf2 Holt\cell Name\cell\row}"
    white, in_table = bytes.fromhex("422a08"), bytes.fromhex("162401")
    row_end = in_table + bytes.fromhex("172401 08d6020002 09d604 0000 2001")
    runs = [("Holt\7", white), ("Name\7", white), ("\7", b"")]
    for data in (rich, word_97(runs, paragraphs=[in_table, in_table, row_end])):
        assert [(each.text, reasons(each)) for each in read("a", data)] == [("█\tName", ["hidden_text"])]


def test_rich_text_with_notes_tables_fonts_and_fields():
    data = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f1\fcharset204 Arial;}}"
        rb"{\header Top}{\*\generator X;}Caf\'e9 {\f1\'c4\'e0} "
        rb"\u8364?5{\footnote Note.} {\field{\*\fldinst HYPERLINK x}{\fldrslt link}}\par"
        rb"\trowd\intbl a\cell b\cell\row\pard{\pict\bin3 }}}}End}"
    )
    [document] = read("a.doc", data)
    assert (document.text, reasons(document)) == ("Café Да €5 link\n\na\tb\n\nEnd\n\nTop\n\nNote.", ["embedded_part"])


ROWS = [["Plot", "Limit", "Day", "Loss"], ["North", "nine", datetime.datetime(2001, 5, 7), 0.25], ["South", "six"]]
SHEET = "Yields\n\nPlot\tDay\tLoss\n\nNorth\t2001-05-07\t25%"


def test_hidden_rows_columns_sheets_and_cells_of_an_xlsx():
    book = openpyxl.Workbook()
    sheet, other = book.active, book.create_sheet("Secret")
    for line in ROWS:
        sheet.append(line)
    sheet.title, other.sheet_state, other["A1"], sheet["D2"].number_format = "Yields", "veryHidden", "Larkspur", "0%"
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["A1"].comment, sheet["B1"].comment = Comment("Ask Bo.", "Ada"), Comment("Unseen.", "Ada")
    sheet["A1"].font, sheet["A1"].fill = Font(color="FFFFFF"), PatternFill("solid", "000000")
    sheet["XFD1048576"], sheet["XFD1048576"].number_format = "far", ";;;"
    sheet["A5"], sheet["A5"].fill = "Holt", PatternFill("solid", "000000")
    [document] = read("a.xlsx", saved(book))
    assert (document.text, reasons(document)) == (f"{SHEET}\n\n█\n\nAsk Bo.", ["hidden_text"])


def test_hidden_rows_columns_sheets_and_cells_of_an_xls():
    book = xlwt.Workbook()
    sheet, other = book.add_sheet("Yields"), book.add_sheet("Secret")
    for line, values in enumerate(ROWS):
        for column, value in enumerate(values):
            sheet.write(line, column, value, xlwt.easyxf(num_format_str=["@", "@", "M/D/YY", "0%"][column]))
    sheet.write(4, 0, "Holt", xlwt.easyxf("pattern: pattern solid, fore_colour black"))
    other.write(0, 0, "Larkspur")
    other.visibility = sheet.row(2).hidden = sheet.col(1).hidden = 1
    [document] = read("a.xls", saved(book))
    assert (document.text, reasons(document)) == (f"{SHEET}\n\n█", ["hidden_text"])


def test_hidden_rows_columns_and_sheets_of_opendocument():
    def line(values, own=""):
        cells = "".join(f"<table:table-cell><text:p>{each}</text:p></table:table-cell>" for each in values)
        return f"<table:table-row {own}>{cells}</table:table-row>"

    columns = '<table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>'
    shown = columns + line("abcd") + line("efgh", 'table:visibility="filter"')
    body = f'<table:table>{shown}</table:table><table:table table:style-name="off">{line("i")}</table:table>'
    styles = '<style:style style:name="off"><style:table-properties table:display="false"/></style:style>'
    [document] = read("a.ods", opendocument("spreadsheet", body, styles))
    assert (document.text, document.drops) == ("a\tb\td", [Drop(None, "hidden_text", "6 characters")])


def three_slides_as_pptx():
    deck = pptx.Presentation()
    slides = [slide_with(deck, text)[0] for text in ("First.", "Secret.", "Third.")]
    slides[1]._element.set("show", "0")
    return saved(deck)


def three_slides_as_odp():
    box = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>"
    frame = '<draw:page draw:style-name="{}">' + box + "</draw:page>"
    body = "".join(frame.format(*each) for each in [("on", "First."), ("off", "Secret."), ("on", "Third.")])
    styles = '<style:style style:name="off"><style:drawing-page-properties draw:visibility="hidden"/></style:style>'
    return opendocument("presentation", body, styles)


def three_slides_as_ppt():
    def shape(text):
        return record(0xF004, record(0xF00D, record(3999, struct.pack("<I", 4)) + record(4008, text.encode()), 15), 15)

    return ppt_of([(shape("First."), 0), (shape("Secret."), 4), (shape("Third."), 0)])


@pytest.mark.parametrize("write", [three_slides_as_pptx, three_slides_as_odp, three_slides_as_ppt])
def test_each_slide_is_a_page_and_a_hidden_one_is_empty(write):
    [document] = read("deck", write())
    assert (document.text, document.drops) == ("First.\f\fThird.", [Drop(2, "hidden_text", "6 characters")])
    assert PageNumbers(document.text, document.format).at(document.text.index("Third")) == 3


def test_shapes_off_the_slide_or_under_a_bar_are_hidden_and_notes_are_read():
    deck = pptx.Presentation()
    slide_with(deck, "Off the edge.")[1].left = Inches(20)
    slide, _ = slide_with(deck, "The informant is Holt.")
    bar = slide.shapes.add_shape(1, Inches(3), Inches(1), Inches(1), Inches(0.4))
    bar.fill.solid()
    bar.fill.fore_color.rgb = pptx.dml.color.RGBColor(0, 0, 0)
    slide.notes_slide.notes_text_frame.text = "Say little."
    [document] = read("a.pptx", saved(deck))
    assert (document.text, reasons(document)) == ("\fSay little.", ["hidden_text", "hidden_text"])
