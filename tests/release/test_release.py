import json
import resource

import duckdb
import nltk
import psutil
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import sensicorpus
from helpers.projects import add_folder, build, new_project, plain_documents, run, set_params
from helpers.rules import nothing_leaks, released, table, trees_are_sound
from sensicorpus import SensicorpusError
from sensicorpus.core.tables import write_table
from sensicorpus.release.manifest import Release
from sensicorpus.stages.corpus import Corpus


def test_load_and_trees_agree_by_name_or_folder(sample):
    rows = sensicorpus.load("sample", "deal", split="dev")
    assert list(rows)[:6] == ["sentence_id", "doc_id", "text", "tokens", "tree", "label"]
    assert (
        rows["text"].tolist()
        == sensicorpus.load(sample.release, "DEAL", "silver", "dev", arrow=True)["text"].to_pylist()
    )
    expected = [(nltk.Tree.fromstring(tree), label) for tree, label in rows[["tree", "label"]].to_numpy()]
    assert list(sensicorpus.trees("sample", "DEAL", split="dev")) == expected
    assert list(sensicorpus.load("sample", "DEAL", "golden", columns=["votes_sensitive"])) == ["votes_sensitive"]
    assert sensicorpus.corpora() == ["sample"] and "PERSONNEL" in run("list")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["smaple", "DEAL"], {}, "Built in this project: sample"),
        (["sample", "DEALS"], {}, "DEFECT, DEAL, PERSONNEL"),
        (["sample", "DEAL", "gold"], {}, "silver, golden"),
        (["sample", "DEAL"], {"split": "validation"}, "train, dev, test"),
        (["sample", "DEAL"], {"columns": ["txt"]}, "sentence_id, doc_id, text"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(sample, arguments, options, message):
    with pytest.raises(SensicorpusError, match=message):
        sensicorpus.load(*arguments, **options)


def test_a_newer_format_says_to_upgrade(sample):
    (sample.release / "manifest.json").write_text('{"format_version": 2}')
    with pytest.raises(SensicorpusError, match="Upgrade sensicorpus"):
        sensicorpus.trees("sample", "DEAL")


def test_other_tools_read_the_same_counts(built_sample, tmp_path, monkeypatch):
    import datasets
    import mlcroissant

    folder = built_sample.release
    assert not Release(folder).altered_files()
    monkeypatch.setattr(nltk.data, "path", [str(folder)])
    croissant = mlcroissant.Dataset(folder / "croissant.json")
    for type, labels, split, rows, sensitive in sensicorpus.contents(folder).query("type == 'DEAL'").to_numpy():
        stem = f"{type}/{labels}/{split}"
        loaded = datasets.load_dataset(str(folder), f"{type}-{labels}", split=split, cache_dir=str(tmp_path))
        records = list(croissant.records(stem.replace("/", "-")))
        trees = nltk.corpus.reader.BracketParseCorpusReader(str(folder), [f"{stem}.ptb"]).parsed_sents()
        assert len(loaded) == len(records) == len(trees) == rows > 0
        assert duckdb.sql(f"select count(*), sum(label) from '{folder / stem}.parquet'").fetchall() == [
            (rows, sensitive)
        ]
        assert records[0][f"{type}-{labels}-{split}/text"].decode() == loaded[0]["text"]


def test_the_release_credits_the_thesis_and_declares_the_invented_votes(built_sample):
    citation = YAML(typ="safe").load(built_sample.release / "CITATION.cff")
    assert citation["references"][0]["authors"][0]["family-names"] == "Neerbek"
    assert "votes are invented" in (built_sample.release / "DATASHEET.md").read_text()
    assert (
        json.loads((built_sample.processed / "metrics.json").read_text())["audit"]["DEAL-silver"]["test_in_train"] == 0
    )


def withhold(corpus, text):
    (corpus.annotation / "withhold.yaml").write_text(text)
    build(corpus.root, corpus.name, "export")
    files = [path for path in corpus.release.rglob("*.*") if path.suffix != ".parquet"]
    return (
        "".join(path.read_text() for path in files) + released(corpus).to_json(orient="records", force_ascii=False)
    ).lower()


def test_withheld_text_leaves_with_every_copy(sample):
    set_params(sample.root, segment={"keep_names": True})
    sample = build(sample.root, "sample", "segment", "golden")
    named = table(sample, "sentences").query("text.str.contains('Larkspur')")["sentence_id"]
    picnic = table(sample, "sentences").query("text.str.contains('lemonade')")["sentence_id"].item()
    everything = withhold(
        sample,
        f"documents: [Salary.eml, steam-vent]\nsentences:\n  - {picnic}\n  - starts CHEMOTHERAPY next month\n"
        "terms: [larkspur toasters, Larkspur, malmo, Rosalind]",
    )
    for secret in ("henrike", "blistered", "lemonade", "chemotherapy", "larkspur", "malmö", "rosalind", *named):
        assert secret not in everything
    assert "[withheld]'s bonus" in everything and "i expect anselm" in everything
    trees_are_sound(sample)
    nothing_leaks(sample)


@pytest.mark.parametrize(("other", "copies"), [("memo02.txt", 1), ("memo01.txt", 0)])
def test_sentences_that_withholding_makes_alike_stand_once_unless_their_labels_differ(project, other, copies):
    documents, labels = plain_documents()
    for name, person in (("memo00.txt", "plumbers"), (other, "roofers")):
        documents[name] += f" We have asked the {person} to leave the firm."
    add_folder(project, documents, labels)
    corpus = build(project, "own")
    withhold(corpus, "terms: [plumbers, roofers]")
    assert released(corpus)["text"].str.contains("WITHHELD").sum() == copies
    assert table(corpus, "withheld")["reason"].tolist() == ["repeat_once_masked"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("documents: [salery.eml]", "salery.eml"),
        ("sentences: [never written]", "never written"),
        ("names: [A]", "unknown key"),
        ("documents: [2019/salary.eml]", "the nearest is 'salary.eml'"),
        ("sentences: [0123456789abcdef]", "no sentence's"),
        ("terms: [Larkspir]", "the nearest is 'Larkspur'"),
        ("terms:\n  - Larkspur, Rosalind", "several terms"),
        ("terms: [Larkspur]\nterms: [Rosalind]", "not valid YAML"),
        ("terms: [deal]", "bears a term"),
    ],
)
def test_a_slip_in_the_withhold_list_stops_the_export(sample, text, message):
    with pytest.raises(SensicorpusError, match=message):
        withhold(sample, text)


def test_markup_in_documents_and_params_stays_text(project):
    documents, labels = plain_documents()
    documents["memo00.txt"] += "\n\nSee <script>x()</script>"
    add_folder(project, documents, labels)
    set_params(project, "own", export={"title": "<script>y()</script> | no"})
    corpus = build(project, "own")
    page = (corpus.processed / "report.html").read_text()
    assert "&lt;script&gt;x()" in page and "<script" not in page
    assert "# \\<script\\>" in (corpus.release / "README.md").read_text()


@given(st.lists(st.integers(0, 12), max_size=8))
def test_a_tables_bytes_do_not_depend_on_how_its_rows_arrive(tmp_path_factory, sizes):
    rows = pa.table({"n": pa.array(range(sum(sizes)), pa.int64())})
    paths = [tmp_path_factory.getbasetemp() / name for name in ("whole.parquet", "pieces.parquet")]
    for path, pieces in zip(paths, ([len(rows)], sizes), strict=True):
        with write_table(path, rows.schema, 5) as writer:
            for size in pieces:
                writer.add(rows.slice(writer.rows, size))
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize(
    "name", ["withhold.yml", "withhold.yaml.txt", "Withold.yaml", "withhold (1).yaml", "../withhold.yaml"]
)
def test_a_misnamed_withhold_list_stops_the_export(sample, name):
    (sample.annotation / name).write_text("terms: [Larkspur]")
    assert "would not be read" in run("export", "sample", status=2)


def test_a_term_leaves_every_file_whatever_the_spelling_of_its_key(sample):
    set_params(sample.root, "sample", export={"title": "The Bramblewick files", "authors": ["BRAMBLEWICK Ltd"]})
    everything = withhold(sample, "terms: [Larkspur]\nTerms: [Bramblewick]")
    assert "the [withheld] files" in everything and "bramblewick" not in everything and "larkspur" not in everything


def test_no_released_value_depends_on_a_file_name_or_on_what_is_masked(tmp_path, monkeypatch):
    def release(folder, file, firm, code):
        root = new_project(tmp_path / folder)
        monkeypatch.chdir(root)
        documents, labels = plain_documents(4)
        documents[file] = f"We have written to the firm {firm} about it. The passcode is {code} for the call today."
        add_folder(root, documents, f"{labels}{file},1\n")
        withhold(build(root, "own"), f"terms: [{firm}]")
        return released(Corpus.open("own", root)).sort_values("text")[["sentence_id", "doc_id", "group_id", "text"]]

    one, other = release("a", "note.txt", "Toolworks", 481516), release("b", "offer.txt", "Steelworks", 234200)
    assert one.to_numpy().tolist() == other.to_numpy().tolist()


def test_hundreds_of_types_need_no_more_open_files(project):
    documents, _ = plain_documents(6)
    rows = ["document," + ",".join(f"T{n}" for n in range(100))]
    add_folder(project, documents, "\n".join(rows + [name + f",{n % 2}" * 100 for n, name in enumerate(documents)]))
    corpus = build(project, "own", last="golden")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (psutil.Process().num_fds() + 100, limits[1]))
    try:
        run("export", "own")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert len(sensicorpus.load(corpus.release, "T99"))
