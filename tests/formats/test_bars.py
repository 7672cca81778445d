"""A box that is drawn over text in an Office file hides that text, in every format."""

import struct

import docx
import openpyxl
import pptx
import pytest
import xlwt
from docx.oxml import parse_xml
from olefile import OleFileIO
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Pt

from helpers.documents import compound_file, read, reasons, saved, unzipped, zipped
from helpers.office import A, R, W, opendocument, ppt_of, record, word_97

LINES = ["The trial began in May.", "The informant is Mira Holt.", "It ended in June."]
BLACK, WHITE, YELLOW = "000000", "FFFFFF", "FFFF00"
EMUS = 12_700


def drawingml(fill):
    return f'<a:prstGeom prst="rect"/><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill><a:ln><a:noFill/></a:ln>'


def word_with(run):
    file = docx.Document()
    paragraphs = list(map(file.add_paragraph, LINES))
    paragraphs[1]._p.append(parse_xml(f"<w:r {W} {A} {NAMES}>{run}</w:r>"))
    return saved(file)


NAMES = (
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)


def as_docx(fill, top=0, height=13, behind=0, origin="paragraph", wrap="<wp:wrapNone/>", shape=None):
    size = f'cx="{70 * EMUS}" cy="{height * EMUS}"'
    shape = shape or f'<wps:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>{drawingml(fill)}</wps:spPr>'
    return word_with(
        f'<w:drawing><wp:anchor behindDoc="{behind}"><wp:positionH relativeFrom="column"><wp:posOffset>{80 * EMUS}'
        f'</wp:posOffset></wp:positionH><wp:positionV relativeFrom="{origin}"><wp:posOffset>{top * EMUS}</wp:posOffset>'
        f'</wp:positionV><wp:extent {size}/>{wrap}<wp:docPr id="1" name="Box"/><a:graphic><a:graphicData '
        f'uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp><wps:cNvSpPr/>{shape}'
        "<wps:bodyPr/></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing>"
    )


def as_older_docx(fill):
    style = "position:absolute;margin-left:80pt;margin-top:0;width:70pt;height:13pt;z-index:1"
    return word_with(f'<w:pict><v:rect style="{style}" fillcolor="#{fill} [3213]" stroked="f"/></w:pict>')


def colour_number(fill):
    return int.from_bytes(bytes.fromhex(fill), "little")


def office_art(fill, place=b""):
    properties = struct.pack("<HIHI", 0x181, colour_number(fill), 0x1FF, 0x80000)
    parts = record(0xF00A, struct.pack("<II", 7, 0), 1 << 4 | 2) + record(0xF00B, properties, 2 << 4 | 3)
    return record(0xF004, parts + record(0xF010, place), 15)


def as_doc(fill):
    places = struct.pack("<2I", 24, 99) + struct.pack("<I4iH4x", 7, 1600, 0, 3000, 260, 2 << 3 | 3 << 5)
    return word_97([("{}\r\x08{}\r{}\r".format(*LINES), b"")], tables={0x1DA: places, 0x22A: office_art(fill)})


def as_rtf(fill):
    values = {"shapeType": 1, "fillColor": colour_number(fill), "fLine": 0}
    properties = "".join(rf"{{\sp{{\sn {name}}}{{\sv {value}}}}}" for name, value in values.items())
    shape = rf"{{\shp{{\*\shpinst\shpleft1600\shptop0\shpright3000\shpbottom260\shpbypara\shpwr3{properties}}}}}"
    return rf"{{\rtf1 {LINES[0]}\par {shape}{LINES[1]}\par {LINES[2]}}}".encode()


def open_shape(fill):
    own = f'draw:fill="solid" draw:fill-color="#{fill}" draw:stroke="none"'
    style = f'<style:style style:name="box"><style:graphic-properties {own}/></style:style>'
    return '<draw:rect draw:style-name="box" draw:x="3cm" draw:y="0cm" draw:width="2cm" draw:height="0.45cm"/>', style


def as_odt(fill):
    shape, style = open_shape(fill)
    body = "".join(f"<text:p>{shape * (at == 1)}{line}</text:p>" for at, line in enumerate(LINES))
    return opendocument("text", body, style)


def as_ods(fill):
    shape, style = open_shape(fill)
    cells = (
        f"<table:table-cell><text:p>{line}</text:p>{shape * (at == 1)}</table:table-cell>"
        for at, line in enumerate(LINES)
    )
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
    return opendocument("spreadsheet", f"<table:table>{rows}</table:table>", style)


def as_odp(fill):
    shape, style = open_shape(fill)
    frame = '<draw:frame draw:x="0cm" draw:y="{}cm" draw:width="9cm" draw:height="1cm"><draw:text-box><text:p>{}'
    frames = "".join(
        frame.format(*each) + "</text:p></draw:text-box></draw:frame>" for each in zip((2, 0, 4), LINES, strict=True)
    )
    return opendocument("presentation", f"<draw:page>{frames}{shape}</draw:page>", style)


def as_xlsx(fill):
    """The text runs on from the first column, and the box is on the second."""
    book = openpyxl.Workbook()
    book.active.title = "_"
    for line in LINES:
        book.active.append([line])
    corner = "<{0}><col>{1}</col><colOff>0</colOff><row>{2}</row><rowOff>0</rowOff></{0}>"
    names = '<nvSpPr><cNvPr id="2" name="Box"/><cNvSpPr/></nvSpPr>'
    shape = f"{corner.format('from', 1, 1)}{corner.format('to', 3, 2)}<sp>{names}<spPr>{drawingml(fill)}</spPr></sp>"
    space = 'xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"'
    link = f'<Relationship Id="box" Type="{R}/drawing" Target="../drawings/shapes.xml"/>'
    files, sheet = unzipped(saved(book)), "xl/worksheets/sheet1.xml"
    files[sheet] = files[sheet].replace(b"</worksheet>", f'<drawing xmlns:r="{R}" r:id="box"/></worksheet>'.encode())
    files["xl/drawings/shapes.xml"] = f"<wsDr {space} {A}><twoCellAnchor>{shape}<clientData/></twoCellAnchor></wsDr>"
    files["xl/worksheets/_rels/sheet1.xml.rels"] = (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{link}</Relationships>'
    )
    return zipped(files)


def as_xls(fill):
    book = xlwt.Workbook()
    sheet = book.add_sheet("_")
    for at, line in enumerate(LINES):
        sheet.write(at, 0, line)
    stream, end = OleFileIO(saved(book)).openstream("Workbook").read().rstrip(b"\0")[:-1], b"\x0a\0\0\0"
    shape = office_art(fill, struct.pack("<9H", 0, 1, 0, 1, 0, 2, 900, 1, 250))
    return compound_file({"Workbook": stream + struct.pack("<HH", 0xEC, len(shape)) + shape + end})


def as_pptx(fill, form=MSO_SHAPE.RECTANGLE):
    slide = (deck := pptx.Presentation()).slides.add_slide(deck.slide_layouts[6])
    for at, line in enumerate(LINES):
        slide.shapes.add_textbox(0, Pt(100 * at), Pt(400), Pt(30)).text_frame.text = line
    box = slide.shapes.add_shape(form, Pt(150), Pt(105), Pt(100), Pt(20))
    box.fill.solid()
    box.fill.fore_color.rgb = pptx.dml.color.RGBColor.from_string(fill)
    box.line.fill.background()
    return saved(deck)


def seen(data):
    [document] = read("file", data)
    return [line for line in LINES if line in document.text], reasons(document)


WRITERS = [as_docx, as_older_docx, as_doc, as_rtf, as_odt, as_ods, as_odp, as_xlsx, as_xls, as_pptx]


@pytest.mark.parametrize("write", WRITERS)
def test_a_black_or_a_white_box_hides_its_line_and_so_does_a_coloured_one_except_on_a_slide(write):
    assert seen(write(BLACK)) == seen(write(WHITE)) == (LINES[::2], ["hidden_text"])
    assert seen(write(YELLOW)) == ((LINES, []) if write in (as_odp, as_pptx) else seen(write(BLACK)))


def test_a_black_oval_on_a_slide_hides_its_text_too():
    assert seen(as_pptx(BLACK, MSO_SHAPE.OVAL)) == (LINES[::2], ["hidden_text"])


@pytest.mark.parametrize("top, shown", [(0, []), (400, LINES[1:2])])
def test_a_bar_on_a_text_of_an_old_slide_hides_the_slide(top, shown):
    text = record(0xF00D, record(3999, struct.pack("<I", 4)) + record(4008, LINES[1].encode()), 15)
    head = record(0xF00A, struct.pack("<II", 6, 0), 202 << 4 | 2) + record(0xF010, struct.pack("<4h", 0, 0, 3000, 300))
    shapes = record(0xF004, head + text, 15) + office_art(BLACK, struct.pack("<4h", top, 900, 1500, top + 160))
    assert seen(ppt_of([(shapes, 0)])) == (shown, [] if shown else ["hidden_text"])


STYLED = '<wps:spPr><a:prstGeom prst="rect"/></wps:spPr>'
STYLED += '<wps:style><a:fillRef idx="1"><a:schemeClr val="dk1"/></a:fillRef></wps:style>'
THICK_LINE = '<wps:spPr><a:ln w="152400"><a:solidFill><a:prstClr val="black"/></a:solidFill></a:ln></wps:spPr>'
GLASS = drawingml(BLACK).replace('0"/>', '0"><a:alpha val="30000"/></a:srgbClr>')


@pytest.mark.parametrize(
    "placing, shown",
    [
        ({"top": 24}, LINES[:1]),
        ({"top": -24}, LINES[2:]),
        ({"origin": "page", "top": 300}, []),
        ({"shape": STYLED}, LINES[::2]),
        ({"shape": THICK_LINE, "top": 6, "height": 0}, LINES[::2]),
        ({"shape": f"<wps:spPr>{GLASS}</wps:spPr>"}, LINES),
        ({"height": 2}, LINES),
        ({"fill": YELLOW, "height": 200}, LINES),
        ({"fill": YELLOW, "origin": "page"}, LINES),
        ({"behind": 1}, LINES),
        ({"wrap": "<wp:wrapTopAndBottom/>"}, LINES),
    ],
)
def test_all_that_a_bar_may_reach_is_hidden_and_no_other_shape_hides_anything(placing, shown):
    assert seen(as_docx(**{"fill": BLACK} | placing))[0] == shown
