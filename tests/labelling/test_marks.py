"""Golden labels from marked spans and from redactions."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.projects import build, prose, run, set_params
from helpers.rules import released, table
from sensicorpus import SensicorpusError
from sensicorpus.labelling.redactions import Copy, find_holes
from sensicorpus.labelling.spans_file import read_spans

TEXTS = {f"m{number}.txt": "\r\n\r\n".join(prose(number)) for number in range(4)}
MARKED = prose(0)[2]
START = TEXTS["m0.txt"].index(MARKED)
END = START + len(MARKED)


@pytest.fixture
def docs(project):
    (project / "docs").mkdir()
    for name, text in TEXTS.items():
        (project / "docs" / name).write_bytes(text.encode())
    return project / "docs"


def golden(corpus):
    rows = released(corpus).query("labels == 'golden'")
    return {(type, text): label for type, text, label in rows[["type", "text", "label"]].to_numpy()}


def with_spans(project, name, content):
    (project / name).write_text(content)
    run("add", "own", "--documents", "docs", "--spans", name)
    return build(project, "own", last="export")


def label_studio(name, results):
    return {"data": {"text": TEXTS[name]}, "annotations": [{"completed_by": 1, "result": results}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.csv", f"document,start,end,type\nm0.txt,{START},{END},PAY\nm1.txt,,,\n"),
        ("s.csv", f"document,start,end,type\nm0.txt,{START - 4},{END - 4},PAY\nm1.txt,,,\n"),
        ("s.csv", f"Spans\nDocument;Quote;Type;Annotator\nm0;{MARKED[4:]};PAY;Ida\nm1;;;Ida\n"),
        (
            "s.jsonl",
            "\n".join(
                json.dumps({"text": TEXTS[n], "label": s})
                for n, s in (("m0.txt", [[START, END, "PAY"]]), ("m1.txt", []))
            ),
        ),
        (
            "s.json",
            json.dumps(
                [
                    label_studio("m0.txt", [{"value": {"start": START, "end": END, "labels": ["PAY"]}}]),
                    label_studio("m1.txt", []),
                    {"data": {"text": TEXTS["m2.txt"]}, "annotations": []},
                ]
            ),
        ),
    ],
    ids=["offsets in the file", "offsets in the text", "quotes", "doccano", "label studio"],
)
def test_a_listed_document_counts_as_read_in_full(project, docs, name, content):
    corpus = with_spans(project, name, content)
    assert golden(corpus) == {("PAY", text): int(text == MARKED) for text in prose(0) + prose(1)}
    assert table(corpus, "labels").set_index("doc_id")["label"].to_dict() == {"m0.txt": 1, "m1.txt": 0}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("m0.txt,5,9000,PAY,", "line 2: the span 5 to 9000 does not fit"),
        ("m0.txt,9,5,PAY,", "line 2: '9' to '5' is no span"),
        ("m0.txt,0,3,PAY,other", "line 2: the span 0 to 3 does not fit"),
        ("m0.txt,,,PAY,never written", "line 2: the document does not have"),
        ("m0.txt,,,PAY,", "line 2: the row has a type but no span"),
    ],
)
def test_a_span_that_does_not_fit_is_refused_by_its_row(project, docs, row, message):
    with pytest.raises((SensicorpusError, AssertionError), match=message):
        with_spans(project, "s.csv", f"document,start,end,type,quote\n{row}\n")


def test_offsets_do_not_slide_onto_other_words_when_a_document_is_edited(project, docs):
    with_spans(project, "s.csv", "document,start,end,type\nm0.txt,0,3,PAY\n")
    (docs / "m0.txt").write_text(f"Now this comes first of all. {TEXTS['m0.txt']}")
    with pytest.raises(SensicorpusError, match="now mark other words"):
        build(project, "own")


@given(
    st.lists(st.sampled_from(["a", "1", "9", "-1", "", "x y", "1e9", "²", "[]", "{}"]), min_size=4, max_size=4),
    st.booleans(),
)
def test_any_spans_file_is_read_or_refused(tmp_path_factory, cells, as_json):
    path = tmp_path_factory.getbasetemp() / ("fuzz.jsonl" if as_json else "fuzz.csv")
    path.write_text(
        json.dumps({"text": cells[0], "label": [cells[1:]]})
        if as_json
        else "document,start,end,type\n" + ",".join(cells)
    )
    try:
        spans = [span for reading in read_spans(path).readings for span in reading.spans]
    except SensicorpusError as error:
        assert str(error)
    else:
        assert spans and all(0 <= span.offsets[0] < span.offsets[1] for span in spans)


def holes(original, copy, **about):
    return [(original[start:end], type) for start, end, type in find_holes(original, Copy(copy, **about))]


def test_holes_take_the_exemption_beside_them_and_misreadings_are_none():
    one, two, three, four = prose(1)
    original = " ".join([one, two, three, four])
    assert holes(original, f"{one}\n(b)(7)(C)\n{three} {four}") == [(two[:-1], "B7C")]
    assert holes(original, f"{one} {two} {four}") == [(three[:-1], "REDACTED")]
    assert holes(original, f"{one} █ {three} B5\n{four}")[0][1] == "B5"
    misread = original.replace("near", "ncar").replace("the ", "tbe", 2).replace(". ", ".\nPage 2\n", 1)
    assert holes(original, misread, is_scan=True) == []
    assert holes(original, f"{one} xq zzkw vvp qqwj xxkz wwq jjzx kkq {three} {four}")[0][1] == "?"
    assert find_holes(original, Copy("Nothing here was ever part of that other letter.")) is None


@given(st.integers(0, 99), st.sets(st.integers(0, 7), max_size=3), st.sampled_from(["", "B6"]))
def test_whole_sentences_that_were_taken_out_are_found(seed, taken, code):
    sentences = [
        f"The clerk {word}{seed} saw how it went with {word} that day."
        for word in ["ab", "cd", "ef", "gh", "ij", "kl", "mn", "op"]
    ]
    copy = " ".join(code if at in taken else sentence for at, sentence in enumerate(sentences))
    found = " ".join(f"{text}." for text, _ in holes(" ".join(sentences), copy))
    assert found == " ".join(sentences[at] for at in sorted(taken))


def test_released_copies_label_their_originals_and_such_a_corpus_is_not_published(project, docs, capsys):
    (project / "out").mkdir()
    (project / "out/M0_redacted.html").write_text(TEXTS["m0.txt"].replace(MARKED, "(b)(5)"))
    (project / "out/scan-17.txt").write_text(TEXTS["m1.txt"].replace(prose(1)[0], ""))
    (project / "out/m2.txt").write_text("This is another letter, which has nothing to do with that one.")
    run("add", "own", "--documents", "docs", "--redacted", "out")
    corpus = build(project, "own", last="export")
    taken = {"B5": MARKED, "REDACTED": prose(1)[0]}
    assert golden(corpus) == {(type, text): int(text == taken[type]) for type in taken for text in prose(0) + prose(1)}
    assert "fit no original: m2.txt" in capsys.readouterr().err
    assert "export.republish: true" in run("publish", "own", status=2)
    set_params(project, "own", export={"republish": True})
    build(project, "own", "export", "export")
    assert "export.title" in run("publish", "own", status=2)
