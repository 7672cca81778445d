import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from sensicorpus import SensicorpusError
from sensicorpus.labelling.labels_file import read_labels
from sensicorpus.labelling.names import DocumentNames

CLEAN = "document,LEGAL,PAY,title\ncafé.txt,1,0,Menu\nb.txt,0,,\n"
EXPECTED = [("café.txt", {"LEGAL": 1, "PAY": 0}, {"title": "Menu"}), ("b.txt", {"LEGAL": 0}, {})]


def read(tmp_path, content, types=None):
    (tmp_path / "labels.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(e.document, e.labels, e.metadata) for e in read_labels(tmp_path / "labels.csv", types).entries]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "Review of March, second pass\n,,,\n" + CLEAN.replace("\n", "\n\n,,,\n"),
        " Document , legal , Pay , TITLE,\ncafé.txt, Yes, FALSE, Menu,\nb.txt, n\n",
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, content):
    assert read(tmp_path, content, ["LEGAL", "PAY"]) == EXPECTED


def test_a_workbook_reads_alike_whichever_sheet_has_the_labels(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes", "none"])
    sheet = workbook.create_sheet()
    for row in (
        ["Labels"],
        [],
        [None, "document", "LEGAL", "PAY", "title"],
        [None, "café.txt", True, 0.0, "Menu"],
        [None, "b.txt", "no"],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "book.xlsx")
    assert read(tmp_path, (tmp_path / "book.xlsx").read_bytes()) == EXPECTED


def test_a_damaged_workbook_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "labels.xlsx", "w") as archive:
        archive.writestr("[Content_Types].xml", '<Types><Override Wrong="1"/></Types>')
    with pytest.raises(SensicorpusError, match="labels.xlsx is damaged"):
        read_labels(tmp_path / "labels.xlsx")


def test_in_a_long_file_a_listed_document_is_negative_for_what_it_lacks(tmp_path):
    rows = read(tmp_path, "document,label\na,Legal\na,pay day\nb,\nc,legal; pay day\n")
    assert [labels for _, labels, _ in rows] == [{"Legal": n, "pay_day": n} for n in (1, 0, 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,A\na,1\n", "no header row with 'document'"),
        ("document,A\na,1\nb,maybe\n", "line 3: under 'A', 'maybe' is neither"),
        ("document,A\na,1\na,0\n", "line 3: an earlier row"),
        ("document,A,a\nx,1,0\n", "more than once"),
        ("document,A\n,1\n", "line 2: the row names no document"),
        ("document,A\na,b.txt,1\n", "line 2: it has 3 cells"),
        ("document,title\na,b\n", "names no type"),
        ('document,A,title\na,1,"Open quote\nb,0,x\n', "quote"),
    ],
)
def test_an_ambiguous_file_names_the_cause(tmp_path, content, message):
    with pytest.raises(SensicorpusError, match=message):
        read(tmp_path, content)


@given(st.lists(st.sampled_from(["document", "label", "A", "1", "no", *',;\t\n\r"\0é/ ']), max_size=25))
def test_any_file_is_read_or_refused(tmp_path_factory, pieces):
    try:
        rows = read(tmp_path_factory.getbasetemp(), "document," + "".join(pieces))
    except SensicorpusError as error:
        assert str(error)
    else:
        assert all(document and set(labels.values()) <= {0, 1} for document, labels, _ in rows)


def test_names_match_however_they_are_typed_unless_that_is_ambiguous():
    names = DocumentNames(["box/Cafe\u0301.pdf", "box/a.txt", "other/a.txt", "17.eml"])
    for typed in ("box/café.pdf", "BOX\\CAFÉ.PDF", "café"):
        assert names.find(typed) == "box/Cafe\u0301.pdf"
    assert (names.find("17"), names.find("other/a"), names.find("18")) == ("17.eml", "other/a.txt", None)
    with pytest.raises(SensicorpusError, match="box/a.txt, other/a.txt"):
        names.find("a.txt")


def test_a_name_is_a_path_or_the_end_of_one_and_never_loses_its_folders():
    names = DocumentNames(["memo.txt", "hr/2019/memo.txt", "mail.eml", "mail.eml.1"])
    assert [names.find(name) for name in ("2019/memo.txt", "memo.txt", "2020/memo.txt", "9/memo.txt", "MAIL.eml")] == [
        "hr/2019/memo.txt",
        "memo.txt",
        None,
        None,
        "mail.eml",
    ]


def test_the_sheet_that_excel_opens_on_is_read(tmp_path):
    workbook = Workbook()
    for sheet, label in zip(
        [workbook.active, workbook.create_sheet(), workbook.create_sheet()], (0, 0, 1), strict=True
    ):
        sheet.append(["document", "A"])
        sheet.append(["a.txt", label])
    workbook.active = 2
    workbook.worksheets[0].sheet_state = "hidden"
    workbook.save(tmp_path / "book.xlsx")
    assert read(tmp_path, (tmp_path / "book.xlsx").read_bytes()) == [("a.txt", {"A": 1}, {})]


@pytest.mark.parametrize("types", [None, ["FRAUD"]])
def test_a_mistyped_label_is_no_negative(tmp_path, types):
    content = "document,label\na,FRAUD\nb,FRAUD\nc,FRUAD\nd,B5\ne,B6\n"
    with pytest.raises(SensicorpusError, match="line 4: is 'FRUAD' a slip for 'FRAUD'"):
        read(tmp_path, content, types)
    assert len(read(tmp_path, content, ["FRAUD", "FRUAD", "B5"])) == 5


def test_one_stray_byte_costs_one_character(tmp_path):
    rows = read(tmp_path, "document,A,title\ncafé.txt,1,a".encode() + b"\x92s\n")
    assert rows == [("café.txt", {"A": 1}, {"title": "a’s"})]
