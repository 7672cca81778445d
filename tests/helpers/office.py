"""Office files of the kinds that no library writes."""

import struct

from helpers.documents import compound_file, zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
A = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'


def word_97(runs, character_style=b"", flags=0, change=0, tables=(), paragraphs=()):
    """From runs of text, each with its packed properties, in one piece of narrow text.

    With `paragraphs`, each run is a paragraph that has those properties.
    """
    text, ends = "".join(text for text, _ in runs).encode("cp1252"), [1024]
    page = bytearray(512)
    for index, (run, packed) in enumerate(runs):
        ends.append(ends[-1] + len(run))
        page[4 * len(runs) + 4 + index] = 100 + 10 * index
        page[200 + 20 * index : 201 + 20 * index + len(packed)] = bytes([len(packed)]) + packed
    page[: 4 * len(ends)], page[511] = struct.pack(f"<{len(ends)}I", *ends), len(runs)
    lines = bytearray(512)
    for index, packed in enumerate(paragraphs):
        lines[4 * len(runs) + 4 + 13 * index] = 100 + 30 * index
        lines[200 + 60 * index : 204 + 60 * index + len(packed)] = bytes([0, 2 + len(packed) // 2, 0, 0]) + packed
    lines[: 4 * len(ends)], lines[511] = page[: 4 * len(ends)], len(runs)
    style = (
        struct.pack("<2xH6xH2xH", 0xFFF2, 0, len(character_style)) + character_style + bytes(len(character_style) % 2)
    )
    tables = dict(tables) | {
        0xA2: struct.pack("<3H", 4, 2, 10) + bytes(2) + struct.pack("<H", len(style)) + style,
        0xFA: struct.pack("<3I", ends[0], ends[-1], 3),
        0x102: struct.pack("<3I", ends[0], ends[-1], 4),
        0x1A2: struct.pack("<BI2I2xIH", 2, 16, 0, len(text), 2**30 + 2048, change),
    }
    header, table = bytearray(struct.pack("<HH6xH", 0xA5EC, 0xC1, flags).ljust(1024, b"\0")), b""
    struct.pack_into("<I", header, 0x4C, len(text))
    for entry, data in tables.items():
        struct.pack_into("<II", header, entry, len(table), len(data))
        table += data
    return compound_file({"WordDocument": bytes(header) + text.ljust(512, b"\0") + page + lines, "0Table": table})


def opendocument(kind, body, styles=""):
    names = " ".join(f'xmlns:{each}="urn:{each}"' for each in ("office", "text", "style", "fo", "table", "draw"))
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:{kind}>{body}"
    content = f"<office:document-content {names}>{content}</office:{kind}></office:body></office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis", "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def record(kind, data, version=0):
    return struct.pack("<HHI", version, kind, len(data)) + data


def ppt_of(slides):
    """From each slide's shapes and flags."""

    def slide(shapes, flags):
        drawing = record(1036, record(0xF002, record(0xF003, shapes, 15), 15), 15)
        return record(1006, record(1017, struct.pack("<10xH4x", flags)) + drawing, 15)

    entries = b"".join(record(1011, struct.pack("<5I", 2 + at, 0, 0, 256 + at, 0)) for at in range(len(slides)))
    stream, places = b"", []
    for each in [record(1000, record(4080, entries, 15), 15), *(slide(*each) for each in slides)]:
        places.append(len(stream))
        stream += each
    directory = record(6002, struct.pack(f"<I{len(places)}I", len(places) << 20 | 1, *places))
    edit = record(4085, struct.pack("<7I", 256, 3 << 24, 0, len(stream), 1, 5, 1))
    user = record(4086, struct.pack("<3I2H4B", 20, 0xE391C05F, len(stream + directory), 0, 0x3F4, 3, 0, 0, 0))
    return compound_file({"PowerPoint Document": stream + directory + edit, "Current User": user})
