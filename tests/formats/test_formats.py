import hashlib
import io
import random
import re
import struct
from pathlib import Path

import compressed_rtf
import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from helpers.documents import PROSE, SENTENCES, compound_file, mail, read, reasons, saved, unzipped, zipped
from sensicorpus import formats
from sensicorpus.formats.documents import HIDDEN_TEXT, MAY_PASS, Drop
from sensicorpus.formats.extraction import ExtractOptions, extract, read_file
from sensicorpus.formats.reasons import EXPLANATIONS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_as_people_save_it(encoding, newline):
    [document] = read("note.txt", PROSE.replace("\n", newline).encode(encoding))
    assert (document.format, document.text, document.drops) == ("text", PROSE, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_mail_saved_from_an_editor(encoding, sentences_of):
    text = f"From: ada@example.com\nSubject: Café\n\n{PROSE}".replace("\n", "\r\n")
    [document] = read("note.txt", text.encode(encoding))
    assert (document.format, sentences_of(document.text)) == ("mail", ["Café", *SENTENCES])


@pytest.mark.parametrize("name", ["a.eml", "a.txt", "17.", "1700000000.M1.host:2,S"])
@pytest.mark.parametrize("content", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "cp1252"}])
def test_mail_whatever_its_name(name, content, sentences_of):
    [document] = read(name, mail("Résultats", **content).as_bytes())
    assert (document.format, document.title, document.date) == ("mail", "Résultats", "2001-05-07")
    assert sentences_of(document.text) == ["Résultats", *SENTENCES]


def test_html_only_and_alternative_bodies(sentences_of):
    html = (
        "<style>p {color: red}</style><div>The <b>sec</b>ond trial&nbsp;failed</div><ul><li>one</li><li>two</li></ul>"
    )
    [document] = read("a.eml", mail(body=html, subtype="html").as_bytes())
    assert sentences_of(document.text)[1:] == ["The second trial failed", "one", "two"]
    both = mail(body=f"> {PROSE}")
    both.add_alternative(f"<blockquote>{PROSE}</blockquote>", subtype="html")
    [document] = read("a.eml", both.as_bytes())
    assert (f"> {PROSE}" in document.text, document.drops) == (True, [])


def test_html_file_in_its_declared_encoding():
    [document] = read("a.html", '<meta charset="koi8-r"><script>x()</script><p>Привет, мир.</p>'.encode("koi8-r"))
    assert (document.format, document.text) == ("html", "Привет, мир.")


def test_attachments_are_family_and_a_bad_one_costs_only_itself():
    inner, outer = mail("Inner"), mail("Outer")
    inner.add_attachment("Привет, мир.", filename="note.txt", charset="koi8-r")
    outer.add_attachment(b"%PDF-1.4 broken", "application", "pdf", filename="broken.pdf")
    outer.add_attachment(inner)
    documents = read("a.eml", outer.as_bytes())
    assert [(each.suffix, each.family_suffix, each.format, reasons(each)) for each in documents] == [
        ("", "", "mail", []),
        (".1", "", "pdf", ["unreadable"]),
        (".2", "", "mail", []),
        (".2.1", "", "text", []),
    ]
    assert documents[3].text.strip() == "Привет, мир."


def test_each_message_of_an_mbox_is_a_family():
    second = mail("Second")
    second.add_attachment("Attached words.", filename="note.txt")
    messages = [mail("First", "Hello.\n>From here on it is easy.\n"), second]
    documents = read("inbox", b"".join(b"From ada Mon May  7 09:15:00 2001\n" + m.as_bytes() + b"\n" for m in messages))
    assert [(each.suffix, each.family_suffix) for each in documents] == [("#1", "#1"), ("#2", "#2"), ("#2.1", "#2")]
    assert "\nFrom here on" in documents[0].text


def test_padding_and_colour_codes_are_left_out():
    assert read("a.txt", b"The \x1b[32msecond\x1b[0m trial at the northern farm\0 failed as well in the end.")[
        0
    ].text == ("The second trial at the northern farm failed as well in the end.")


def test_stray_quoted_printable_is_undone():
    [document] = read(
        "a.txt", b"The second tri=\nal didn=E2=80=99t work,=20\nsee http://example.com/?id=20&x=41 or x=42."
    )
    assert document.text == "The second trial didn’t work, \nsee http://example.com/?id=20&x=41 or x=42."
    [document] = read("a.txt", b"Set the dose=20 and n=10 when y =\n4.")
    assert document.text == "Set the dose=20 and n=10 when y =\n4."


def test_a_pasted_name_gets_its_ampersand_back():
    [document] = read("a.txt", b"Ask Quill &amp; Reed or B&amp;Q why &amp; is shown.")
    assert document.text == "Ask Quill & Reed or B&Q why &amp; is shown."


def test_docx(sentences_of):
    file, buffer = docx.Document(), io.BytesIO()
    file.core_properties.title = "Trial"
    file.add_heading("Results")
    file.add_paragraph("The second ").add_run("trial failed.").bold = True
    table = file.add_table(3, 3)
    for cell, text in zip(
        table._cells, ["Plot", "Yield", "Loss", "North", "12", "3%", "South", "11", "4%"], strict=True
    ):
        cell.text = text
    file.add_table(1, 1).cell(0, 0).text = "This box holds a sentence that is long enough to be prose."
    file.save(buffer)
    [document] = read("a.docx", buffer.getvalue())
    assert (document.format, document.title) == ("docx", "Trial")
    assert sentences_of(document.text) == [
        "Results",
        "The second trial failed.",
        "This box holds a sentence that is long enough to be prose.",
    ]


def properties(header_size, values):
    streams, table = {}, bytes(header_size)
    for number, value in values.items():
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
        table += struct.pack("<HHIQ", kind, number, 6, len(data))
    return streams | {"__properties_version1.0": table}


def test_outlook_message_with_a_file_and_a_message_attached(sentences_of):
    subject, body, html, file_name, file_bytes = 0x37, 0x1000, 0x1013, 0x3707, 0x3701
    inner = properties(24, {subject: "Inner", html: b"<p>It was raining.</p>"})
    tree = properties(32, {subject: "Outer", body: PROSE}) | {
        "__attach_version1.0_#00000000": properties(8, {file_name: "note.txt", file_bytes: b"Attached words."}),
        "__attach_version1.0_#00000001": properties(8, {}) | {"__substg1.0_3701000D": inner},
    }
    documents = read("a.msg", compound_file(tree))
    assert [(each.format, sentences_of(each.text)) for each in documents] == [
        ("msg", ["Outer", *SENTENCES]),
        ("text", ["Attached words."]),
        ("mail", ["Inner", "It was raining."]),
    ]


@pytest.mark.parametrize(
    "rtf",
    [
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}\f0 The caf\'e9 is {\b shut}.\par It rained.}",
        rb"{\rtf1\ansi\fromhtml1{\*\htmltag64 <p>}\htmlrtf {\htmlrtf0 The caf\'e9 is shut.\htmlrtf\par}\htmlrtf0 "
        rb"{\*\htmltag72 </p>}It rained.}",
    ],
    ids=["rich text", "HTML within rich text"],
)
def test_outlook_message_whose_body_is_only_rich_text(rtf, sentences_of):
    [document] = read("a.msg", compound_file(properties(32, {0x1009: compressed_rtf.compress(rtf)})))
    assert (sentences_of(document.text), document.drops) == (["The café is shut.", "It rained."], [])


def test_a_docx_of_pictures_is_not_empty():
    file, picture, buffer = docx.Document(), io.BytesIO(), io.BytesIO()
    Image.new("L", (9, 9)).save(picture, "PNG")
    file.add_picture(picture)
    file.save(buffer)
    assert read("a.docx", buffer.getvalue())[0].drops == [Drop(None, "only_pictures")]


@pytest.mark.parametrize(
    "name, data, reason",
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n ", "empty"),
        ("a.html", b"<html></html>", "empty"),
        ("a.txt", None, "unreadable"),
        ("a.txt", random.Random(0).randbytes(2000), "binary"),
        ("a.pdf", b"<html>Forbidden</html>", "unreadable"),
        ("a.docx", b"PK\x03\x04word/document", "unreadable"),
        ("a.xlsx", b"PK\x03\x04xl/workbook", "unreadable"),
        ("a.docx", compound_file({"EncryptedPackage": b"?"}), "password"),
        ("a.p7m", bytes.fromhex("308006092a864886f70d010703a080"), "password"),
        ("a.vsd", compound_file({"VisioDocument": b"?"}), "unsupported_format"),
        ("a.epub", zipped({"mimetype": "application/epub+zip"}), "unsupported_format"),
        ("a.pst", b"!BDN" + bytes(600), "unreadable"),
        ("a.png", b"\x89PNG broken", "unreadable"),
        ("a.csv", b"a,b\n1,2\n", "unsupported_format"),
        ("a.txt", b"word " * 3000, "file_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_drops(name, data, reason):
    [document] = read(name, data, max_file_mb=0.01)
    assert (document.text.strip(), reasons(document)) == ("", [reason])


def test_read_file_stops_past_the_limit(tmp_path):
    (tmp_path / "big").write_bytes(bytes(5000))
    assert len(read_file(tmp_path / "big", ExtractOptions(max_file_mb=1 / 1024))) == 1025
    assert read_file(tmp_path, ExtractOptions()) is read_file(tmp_path / "none", ExtractOptions()) is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(
        [b"", b"From: a@b.c\nSubject: ", b"From: a@b.c\n\n", b"<html>", b"{\\rtf1", b"PK\3\4", b"\xff\xfe"]
    ),
    st.binary(max_size=60),
)
def test_any_bytes_give_storable_text_or_a_drop(start, rest):
    for document in read("file", start + rest):
        assert document.text.strip() or document.drops
        assert not set(document.text + document.title) & set("\0\r\f")
        assert (document.text + document.title).encode().decode() == document.text + document.title


@pytest.mark.parametrize("declared", [None, "utf-8"])
def test_a_stray_byte_costs_one_character(declared):
    body = "We asked Mr Müller to read the “new” contract.".encode() + b"\xa0\x81"
    header = b"From: a@example.com\nContent-Type: text/plain; charset=utf-8\n\n" if declared else b""
    for name, data in [("a.txt", header + body), ("a.html", b"<meta charset=utf-8>" * bool(declared) + body)]:
        assert "We asked Mr Müller to read the “new” contract." in read(name, data)[0].text


@pytest.mark.parametrize("text", ["Set x=20\nand y=41.", "x=20\ny=09\nlimit=20\n", "The total=\nthe sum of 1=3D."])
def test_settings_are_not_taken_for_quoted_printable(text):
    assert read("a.txt", text.encode())[0].text == text
    assert text in read("a.eml", mail(body=text).as_bytes())[0].text


def test_a_failed_reader_leaves_its_exception():
    [drop] = read("a.docx", b"PK\x03\x04 cut short")[0].drops
    assert drop == Drop(None, "unreadable", "BadZipFile: File is not a zip file")


def test_running_out_of_memory_in_a_docx_is_told_as_such():
    parts = unzipped(saved(docx.Document()))
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 5_000_000)
    assert reasons(read("a.docx", zipped(parts), memory_mb=400)[0]) == ["out_of_memory"]


def test_outlook_message_in_a_code_page_and_with_no_date():
    table = bytes(32) + struct.pack("<HHIQ", 0x3, 0x3FDE, 6, 50220) + struct.pack("<HHIQ", 0x40, 0x39, 6, 0)
    tree = {
        "__properties_version1.0": table,
        "__substg1.0_1000001E": "日本語の本文".encode("cp932"),
        "__attach_version1.0_#00000000": properties(8, {0x3707: "note.txt", 0x3701: b"Attached words."}),
    }
    message, note = read("a.msg", compound_file(tree))
    assert (message.text.strip(), message.date, note.name, note.text) == (
        "日本語の本文",
        "",
        "note.txt",
        "Attached words.",
    )


def test_a_document_has_its_own_name_and_hash_wherever_it_lies():
    message = mail()
    message.add_attachment(b"Attached words.", "application", "octet-stream", filename="note.txt")
    own, attached = read("a.eml", message.as_bytes())
    assert (own.name, attached.name) == ("", "note.txt")
    assert attached.sha256 == hashlib.sha256(b"Attached words.").hexdigest() != own.sha256
    inner = properties(24, {0x37: "Inner"}) | {"__attach_version1.0_#00000000": properties(8, {0x3701: b"Words."})}
    outer = compound_file(properties(32, {}) | {"__attach_version1.0_#00000000": {"__substg1.0_3701000D": inner}})
    assert read("a.msg", outer) == read("a.msg", outer)


def test_a_format_that_is_given_is_not_detected():
    data = b"From: ada@example.com\nSubject: <html>\n\nHello."
    [document] = extract("17.csv", data, ExtractOptions(), format="text")
    assert (document.format, document.text) == ("text", data.decode())


def test_every_reason_is_explained_in_the_docs():
    root = Path(__file__).parents[2]
    source = "".join(path.read_text() for path in Path(formats.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'(?:Unreadable\(|Drop\(\w+, |\.note\(|drops\.append\(\()"(\w+)"', source))
    assert used | HIDDEN_TEXT | MAY_PASS <= set(EXPLANATIONS)
    page = (root / "docs/reading.md").read_text()
    assert [reason for reason, words in EXPLANATIONS.items() if f"| `{reason}` | {words} |" not in page] == []
