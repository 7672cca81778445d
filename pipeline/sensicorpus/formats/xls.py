"""Excel's .xls files, up to 2003: each sheet's name, rows and comments."""

import struct
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from typing import Any

import xlrd
from olefile import OleFileIO

from sensicorpus.formats.documents import ExtractOptions, Format, Reading, Sample, Unreadable
from sensicorpus.formats.shared.bars import Box, covers_cell
from sensicorpus.formats.shared.cells import cell_text
from sensicorpus.formats.shared.office_art import TWIPS_IN_A_POINT, Palette, drawn_in, shape_of
from sensicorpus.formats.shared.sight import BLACK, SMALLEST_PRINT, WHITE, Look, Sight, paragraphs, row

_NO_FILL, _SOLID = 0, 1
_SUPERSCRIPT = 1
_BEGINS, _DRAWING, _CONTINUES, _WORKSHEET = 0x809, 0xEC, 0x3C, b"\x10\0"
_PLACE_BYTES = 18
_SYSTEM_COLOURS = {64: BLACK, 65: WHITE}


def _recognises(sample: Sample) -> bool:
    return sample.is_ole and not {"Workbook", "Book"}.isdisjoint(sample.entries)


def _read(data: bytes, options: ExtractOptions) -> Reading:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable("password") from error
        raise
    sight = Sight()
    if any(entry.startswith("MBD") for entry in Sample("", data).entries):
        sight.note("embedded_part", "object")
    bars = _bars(data, book.colour_map | _SYSTEM_COLOURS)
    return sight.reading(paragraphs(_sheet(sheet, bars.get(sheet.number, []), sight) for sheet in book.sheets()))


def _bars(data: bytes, palette: Palette) -> dict[int, list[Box]]:
    """By the number of their sheet. xlrd reads no shapes."""
    with OleFileIO(BytesIO(data)) as ole:
        stream, at = ole.openstream("Workbook").read() if ole.exists("Workbook") else b"", 0
    drawings: list[list[bytes]] = []
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        content = stream[at + 4 : (at := at + 4 + length)]
        if kind == _BEGINS and content[2:4] == _WORKSHEET:
            drawings.append([])
        elif kind in (_DRAWING, _CONTINUES) and drawings:
            drawings[-1].append(content)
    return {
        number: [
            struct.unpack_from("<2xH2xH2xH2xH", drawn.place)
            for drawn in drawn_in(b"".join(pieces))
            if len(drawn.place) == _PLACE_BYTES and shape_of(drawn.properties, palette).is_bar()
        ]
        for number, pieces in enumerate(drawings)
    }


def _sheet(sheet: Any, bars: list[Box], sight: Sight) -> str:
    hidden_rows = {number for number, each in sheet.rowinfo_map.items() if each.hidden}
    hidden_columns = {number for number, each in sheet.colinfo_map.items() if each.hidden or not each.width}

    def is_off(line: int, column: int) -> bool:
        return bool(sheet.visibility) or line in hidden_rows or column in hidden_columns

    def shown(line: int, column: int) -> str:
        if bars and covers_cell(bars, line, column, value := sheet.cell_value(line, column)):
            return sight.cover(str(value))
        return _cell(sheet, line, column, is_off(line, column), sight)

    blocks = []
    for line in range(sheet.nrows):
        filled = [column for column, value in enumerate(sheet.row_values(line)) if value != ""]
        blocks.append(row(filter(None, (shown(line, each) for each in filled))))
    blocks += [sight.show(note.text, Look(is_off(*place))) for place, note in sorted(sheet.cell_note_map.items())]
    return paragraphs([sheet.name, *blocks]) if paragraphs(blocks) else ""


def _cell(sheet: Any, line: int, column: int, is_hidden: bool, sight: Sight) -> str:
    book, cell = sheet.book, sheet.cell(line, column)
    style = book.xf_list[cell.xf_index]
    fills = {_NO_FILL: WHITE, _SOLID: book.colour_map.get(style.background.pattern_colour_index)}
    number_format = getattr(book.format_map.get(style.format_key), "format_str", "")

    def show(value: object, font_index: int) -> str:
        font = book.font_list[font_index]
        look = Look(
            is_hidden,
            is_struck=bool(font.struck_out),
            is_raised=font.escapement == _SUPERSCRIPT,
            is_tiny=font.height < SMALLEST_PRINT * TWIPS_IN_A_POINT,
            colour=book.colour_map.get(font.colour_index) or BLACK,
            ground=fills.get(style.background.fill_pattern),
        )
        return cell_text(value, number_format, look, sight)

    if not (runs := sheet.rich_text_runlist_map.get((line, column))):
        return show(_value(cell, book), style.font_index)
    runs = [(0, style.font_index), *runs, (len(cell.value), 0)]
    return "".join(show(cell.value[start:end], font) for (start, font), (end, _) in pairwise(runs))


def _value(cell: Any, book: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError):
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value >= 1 else moment.time()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


FORMAT = Format("xls", _read, _recognises)
