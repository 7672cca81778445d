"""Load files, tables of texts, zip files, and documents with no labels."""

import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import sensicorpus
from helpers.projects import build, plain_documents, prose, run
from helpers.rules import RULES, table
from sensicorpus import SensicorpusError
from sensicorpus.core import tables
from sensicorpus.sources.records import read_records


def dat(rows, separator="\x14", quote="þ"):
    return "".join(separator.join(f"{quote}{cell}{quote}" for cell in row) + "\r\n" for row in rows)


def labels_of(corpus):
    return table(corpus, "labels").set_index("doc_id")["label"].to_dict()


@pytest.mark.parametrize(
    ("encoding", "marks"),
    [("utf-8-sig", ()), ("utf-16", ()), ("cp1252", ()), ("utf-8", ("|", "^")), ("utf-8", (",", '"'))],
)
def test_a_load_file_gives_texts_natives_families_and_labels(project, encoding, marks, capsys):
    volume = project / "VOL1"
    for folder in ("DATA", "Text", "NATIVES"):
        (volume / folder).mkdir(parents=True)
    for number in range(4):
        (volume / f"Text/q{number}.txt").write_text(" ".join(prose(number)) if number < 3 else "")
    (volume / "NATIVES/Q3.html").write_text(f"<p>{prose(3)[0]}<p hidden>Never shown to anyone at all.")
    (project / "outside.txt").write_text(" ".join(prose(9)))
    (volume / "Text/link.txt").symlink_to(project / "outside.txt")
    rows = [
        ["BEGBATES", "Parent ID", "Text Link", "NativePath", "Privileged", "Subject"],
        ["Q0", "", r".\TEXT\Q0.TXT", "", "Yes", "Café"],
        ["Q1", "Q0", r"VOL1\Text\q1.txt", "", "Not Privileged", ""],
        ["Q2", "Q1", r"..\Text\q2.txt", "", "", ""],
        ["Q3", "", r"Text\q3.txt", r"NATIVES\Q3.html", "N", ""],
        *(
            [f"Q{n}", "", path, "", "Y", ""]
            for n, path in enumerate([r"..\..\outside.txt", project / "outside.txt", "Text/link.txt"], 4)
        ),
    ]
    (volume / "DATA/VOL1.dat").write_bytes(dat(rows, *marks).encode(encoding))
    run("add", "vol", "--documents", volume / "DATA/VOL1.dat", "--types", "Privileged")
    corpus = build(project, "vol", last="silver")
    documents = table(corpus, "documents").set_index("doc_id")
    assert documents["text"].str.strip().tolist() == [*(" ".join(prose(n)) for n in range(3)), prose(3)[0], "", "", ""]
    assert documents["family"].tolist()[:4] == ["Q0", "Q0", "Q0", "Q3"] and documents["title"]["Q0"] == "Café"
    assert labels_of(corpus) == {"Q0": 1, "Q1": 0, "Q3": 0, "Q4": 1, "Q5": 1, "Q6": 1}
    assert "outside the production" in capsys.readouterr().err


def test_the_pages_of_an_opticon_file_become_one_document(project):
    for page, mode in enumerate(["1", "RGB", "1"]):
        Image.new(mode, (40 + page, 50)).save(project / f"p{page}.{'jpg' if page == 1 else 'tif'}")
    (project / "v.dat").write_text(dat([["Control Number"], ["A1"], ["A3"]]))
    (project / "v.OPT").write_text("A1,V,.\\P0.TIF,Y,,,2\nA2,V,p1.jpg,,,,\nA3,V,p2.tif,Y,,,1\n")
    run("add", "vol", "--documents", "v.dat")
    joined, single = build(project, "vol", last="download").frame(tables.FILES)["path"]
    with Image.open(project / joined.decode()) as image:
        assert (image.n_frames, image.width, image.seek(1), image.width) == (2, 40, None, 41)
    assert single == b"p2.tif"


@pytest.mark.parametrize("ending", ["csv", "xlsx", "jsonl", "parquet", "dat"])
def test_a_table_of_texts_builds_with_its_labels_and_its_own_splits(project, ending):
    rows = pd.DataFrame(
        {"key": range(6), "body": ["\n\n".join(prose(n)) for n in range(6)], "SECRET": [True, False] * 3}
    )
    rows["part"] = ["test", "train", "Validation", "train", "train", "test"]
    path = project / f"rows.{ending}"
    match ending:
        case "jsonl":
            rows.to_json(path, orient="records", lines=True)
        case "dat":
            path.write_text(dat([list(rows), *rows.replace("\n", "®", regex=True).to_numpy()]))
        case _:
            getattr(rows, {"xlsx": "to_excel"}.get(ending, f"to_{ending}"))(path, index=False)
    columns = ["--text-column", "body", "--id-column", "key", "--split-column", "part"]
    run("add", "rows", "--documents", path, *columns, "--types", "SECRET")
    corpus = build(project, "rows", last="export")
    for rule in RULES[:5]:
        rule(corpus)
    assert labels_of(corpus) == {str(n): 1 - n % 2 for n in range(6)}
    assert set(sensicorpus.load("rows", "SECRET", split="test")["text"]) == {*prose(0), *prose(5)}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("key,words\n1,a\n", [], "Its columns are: key, words"),
        ("id,text\n1,a\n", ["--text-column", "body"], "no column 'body'"),
        ("id,text\n1,a\n1,b\n", [], "line 3: line 2 has the id '1' too"),
        ("id,text,A\n1,a,perhaps\n", ["--types", "A"], "line 2: under 'A'"),
        ("id,text,A\n1,a,1\n", ["--types", "B"], "no column B"),
        ("text,part\na,eval\n", ["--split-column", "part"], "the split 'eval'"),
        (dat([["ID", "TEXT"], ["1", "a", "b"]]), [], "line 2: the record has 3 fields"),
    ],
)
def test_a_table_that_cannot_be_understood_is_refused(project, content, options, message):
    (project / "rows.csv").write_text(content)
    assert message in run("add", "rows", "--documents", "rows.csv", *options, status=2)


def test_a_label_column_names_the_types(project):
    rows = [{"text": prose(n)[0], "label": label} for n, label in enumerate([["Pay"], [], ["pay", "Legal"]])]
    (project / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "Legal, Pay" in run("add", "rows", "--documents", "rows.jsonl")
    assert table(build(project, "rows", last="silver"), "labels")["label"].tolist() == [0, 0, 1, 1, 0, 1]


@given(
    st.lists(
        st.sampled_from(["þ", "\x14", "\r\n", "\n", "®", "a", "ID", "^", "|", ",", '"', "{", "}", "\0"]), max_size=30
    ),
    st.sampled_from(["dat", "jsonl", "csv", "parquet", "xlsx"]),
)
def test_any_load_file_is_read_or_refused(tmp_path_factory, pieces, ending):
    path = tmp_path_factory.getbasetemp() / f"fuzz.{ending}"
    path.write_text("".join(pieces))
    try:
        sheet = read_records(path)
        assert all(row.keys() == sheet.columns.keys() for _, row in sheet.rows)
    except SensicorpusError as error:
        assert "fuzz" in str(error)


def test_a_zip_file_is_a_folder_unless_it_expands_too_far(project):
    documents, labels = plain_documents(4)
    with zipfile.ZipFile(project / "box.zip", "w") as archive:
        for name, text in documents.items():
            archive.writestr(f"inner/{name}", text)
    (project / "labels.csv").write_text(labels)
    run("add", "box", "--documents", "box.zip", "--labels", "labels.csv")
    assert labels_of(build(project, "box", last="silver")) == {f"inner/memo0{n}.txt": n % 2 for n in range(4)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("big.txt", "a")
        archive.infolist()[0].file_size = 2**30
    (project / "bomb.zip").write_bytes(packed.getvalue())
    assert "would expand" in run("add", "bomb", "--documents", "bomb.zip", status=2)


def test_documents_with_no_labels_build_and_wait_for_reviews(project):
    (project / "docs").mkdir()
    for name, text in plain_documents(4)[0].items():
        (project / "docs" / name).write_text(text)
    run("add", "docs", "--documents", "docs")
    corpus = build(project, "docs")
    assert corpus.types() == [] and "sensicorpus review docs" in run("list", "docs")
    (corpus.annotation / "types.yaml").write_text("SECRET: What must not get out.")
    (corpus.annotation / "reviews.jsonl").write_text('{"doc_id": "memo00.txt", "labels": {"SECRET": 1}}\n')
    assert sensicorpus.contents(build(project, "docs", "silver").release)["sensitive"].sum() == 4
