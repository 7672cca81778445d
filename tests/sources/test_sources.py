import gzip
import hashlib
import io
import json
import tarfile
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import Tree

import sensicorpus
from helpers.projects import build, prose, run, set_params
from helpers.rules import RULES, table
from helpers.servers import file_server
from sensicorpus import SensicorpusError
from sensicorpus.core.trees import unescape
from sensicorpus.sources import berkeley, enron, monsanto, privacy_incidents, sample, tab
from sensicorpus.sources.tree_files import read_line
from sensicorpus.support.downloads import Downloader

PDFS = [path.read_bytes() for path in sorted(sample.DOCUMENTS.glob("*.pdf"))]
HEADINGS = ["Ghostwriting, Peer-Review", "Surfactants, Testing", "Absorption, Excretion", "Regulatory & Government"]


@pytest.fixture
def server():
    with file_server() as state:
        yield state


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def archive(members, compression):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as tar:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def chart(ids, uri):
    entries = [
        {
            "monsantoId": id,
            "uri": uri(n),
            "uriText": f" Title {n}",
            "text": {"val": f" About {n}"},
            "label": HEADINGS[n % 4],
        }
        for n, id in enumerate(ids)
    ]
    return ("[\n" + ",\n".join(map(json.dumps, entries)) + "\n]").encode()


@pytest.fixture
def monsanto_server(server, project, monkeypatch):
    """Eight documents: at the firm, under the authors' name for it, in the web archive, and at UCSF."""
    ids = ["MONGLYO1000000", "MONGLY01000001 Stuck Words", "ASSIGNEDID2", *(f"MONGLY0100000{n}" for n in range(3, 8))]
    charts = {
        monsanto.CHART: chart(ids, lambda n: f"{server.url}/firm/${n}%20doc.pdf"),
        monsanto.AUTHORS_CHART: chart(ids, lambda n: "renamed.pdf" if n == 1 else f"\\${n}\\ doc.pdf"),
    }
    monkeypatch.setattr(monsanto, "CHART_HASHES", {name: sha256(content) for name, content in charts.items()})
    urls = {
        "CHART_URL": "/",
        "WAYBACK_URL": "/wayback?{url}",
        "UCSF_SEARCH_URL": "/solr?{bates}",
        "UCSF_FILE_URL": "/{0[0]}/{0}",
    }
    for name, path in urls.items():
        monkeypatch.setattr(monsanto, name, server.url + path)
    capture = {"archived_snapshots": {"closest": {"url": f"{server.url}/web/20180401000000/doc"}}}
    server.files |= {f"/{name}": content for name, content in charts.items()}
    server.files |= {f"/firm/${n} doc.pdf": PDFS[n] for n in (0, 4, 5, 6, 7)} | {"/firm/renamed.pdf": PDFS[1]}
    server.files |= {
        f"/wayback?{server.url}/firm/$2%20doc.pdf": json.dumps(capture).encode(),
        "/web/20180401000000id_/doc": PDFS[2],
    }
    server.files |= {"/solr?MONGLY01000003": b'{"response": {"docs": [{"id": "abcd"}]}}', "/a/abcd": PDFS[3]}
    server.faults |= {"/firm/$3 doc.pdf": ["html"], "/firm/$4 doc.pdf": ["drop", 429]}
    run("add", "monsanto", "--parser", "compact")
    return server


def test_monsanto_builds_from_its_three_locations(monsanto_server, project):
    corpus = build(project, "monsanto")
    for rule in RULES:
        rule(corpus)
    documents = table(corpus, "documents")
    assert documents["doc_id"].tolist()[:3] == ["MONGLY01000000", "MONGLY01000001", "ASSIGNEDID2"]
    assert documents.loc[2, ["title", "description"]].tolist() == ["Title 2", "About 2"]
    totals = sensicorpus.contents("monsanto").groupby("type")[["rows", "sensitive"]].sum()
    assert len(totals) == 4 and (totals["rows"] == 2 * totals["sensitive"]).all()
    assert "5,900" in (corpus.processed / "report.html").read_text()
    monsanto_server.requests.clear()
    build(project, "monsanto", last="download")
    assert not monsanto_server.requests


def test_a_missing_document_stops_the_build_unless_that_is_allowed(monsanto_server, project):
    del monsanto_server.files["/a/abcd"]
    message = run("download", "monsanto", status=2)
    assert all(
        part in message for part in ("it is not a PDF", "/wayback", "/a/abcd: HTTP 404", "raw/monsanto/$3 doc.pdf")
    )
    set_params(project, "monsanto", download={"allow_missing": True})
    assert "**Incomplete.**" in (build(project, "monsanto").release / "README.md").read_text()


def test_a_malformed_chart_names_the_line(tmp_path):
    good = chart(["MONGLY01", "MONGLY02"], lambda n: f"{n}.pdf")
    for content in (
        good.replace(b"MONGLY02", b"nothing"),
        good.replace(b'"Surf', b"Surf"),
        good.replace(b"1.pdf", b"..%2Fx"),
    ):
        (tmp_path / "chart.json").write_bytes(content)
        with pytest.raises(SensicorpusError, match="chart.json, line 3"):
            monsanto.read_chart(tmp_path / "chart.json")


def place_enron(project, extra_members=None):
    ids = [f"3.{n}.HASH" for n in range(8)] + ["3.0.HASH.1", "3.8.UNJUDGED"]
    members = {f"edrm-enron-v2_a_xml.zip/text_000/{id}.txt": " ".join(prose(id)) for id in ids} | (extra_members or {})
    lines = [f"201:{id} 100 {n % 2}" for n, id in enumerate(ids[:9])] + ["201:3.8.UNJUDGED 1000 -1"]
    lines += ["202:3.0.HASH 100 1", "202:3.1.HASH 100 0", "202:3.2.HASH 100 -1", "205:3.8.UNJUDGED 100 1"]
    files = {enron.ARCHIVE.name: archive(members, "bz2"), enron.QRELS.name: gzip.compress("\n".join(lines).encode())}
    (project / "raw/enron").mkdir(parents=True)
    for name, content in files.items():
        (project / "raw/enron" / name).write_bytes(content)
    run("add", "enron", "--parser", "compact")
    set_params(project, "enron", topics=[201, 202], download={"sha256": {name: sha256(c) for name, c in files.items()}})


def test_enron_keeps_judged_documents_and_guesses_no_label(project, capsys):
    place_enron(project)
    corpus = build(project, "enron")
    for rule in RULES:
        rule(corpus)
    assert "TREC published 2,720 and 384" in capsys.readouterr().err
    assert table(corpus, "labels").query("type == 'FAS'")["doc_id"].tolist() == ["3.0.HASH", "3.1.HASH"]
    groups = table(corpus, "splits").set_index("doc_id")["group_id"]
    assert len(groups) == 9 and groups["3.0.HASH.1"] == groups["3.0.HASH"]
    set_params(project, "enron", keep_unjudged=True)
    corpus = build(project, "enron", last="silver")
    assert len(table(corpus, "documents")) == 10 and "3.8.UNJUDGED" not in set(table(corpus, "labels")["doc_id"])


def test_an_archive_member_that_points_outside_is_refused(project):
    place_enron(project, {"../../escape.txt": "text"})
    assert "points outside" in run("download", "enron", status=2)


def test_qrels_from_the_mirror_may_differ_and_are_then_held_to_their_hash(server, tmp_path):
    server.files["/mirror"] = gzip.compress(b"201:a 100 1\n")
    remote = replace(
        enron.QRELS, locations=[f"{server.url}/first", f"{server.url}/mirror"], may_differ=[f"{server.url}/mirror"]
    )
    path = Downloader(tmp_path).fetch(remote)
    assert Downloader(tmp_path).fetch(remote) == path
    path.write_bytes(gzip.compress(b"201:a 100 0\n"))
    with pytest.raises(SensicorpusError, match="its sha256"):
        Downloader(tmp_path).fetch(remote)


@given(
    st.lists(
        st.sampled_from(["201:a 100 1", "201:b 10 -1", "202:c 1 0\r", "", "201:d 100 2", "201 e 1 -1", "201:f -1"])
    )
)
def test_qrels_are_read_or_refused_at_the_first_bad_line(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "qrels.gz"
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    if bad := [number for number, line in enumerate(lines, 1) if line[4:5] in ("d", "e", "f")]:
        with pytest.raises(SensicorpusError, match=f"line {bad[0]}:"):
            enron.read_qrels(path, [201])
    else:
        assert enron.read_qrels(path, [201]) == ({"a": {"PPAY": 1}} if "201:a 100 1" in lines else {})


def test_privacy_incidents_is_verified_by_its_articles_and_is_not_for_republishing(
    server, project, tmp_path, monkeypatch
):
    members = {
        f"x/dat/{kind}_flat/é: why{n}?": " ".join(prose(f"{kind}{n}"))
        for kind in ("positive", "negative")
        for n in range(3)
    }
    (tmp_path / "first.tar.gz").write_bytes(archive(members, "gz"))
    monkeypatch.setattr(
        privacy_incidents, "ARTICLES_SHA256", privacy_incidents.articles_hash(tmp_path / "first.tar.gz")
    )
    monkeypatch.setattr(privacy_incidents, "URL", f"{server.url}/archive")
    run("add", "privacy-incidents")
    server.files["/archive"] = archive(members | {"x/dat/positive_flat/new": "More."}, "gz")
    assert "does not hold the paper's" in run("download", "privacy-incidents", status=2)
    server.files["/archive"] = archive({"x/README": "Packed anew."} | members, "gz")
    assert table(build(project, "privacy-incidents"), "labels")["label"].tolist() == [0, 0, 0, 1, 1, 1]
    assert "not for republishing" in run("publish", "privacy-incidents", status=2)


def line(label, *words):
    tree = f"({label} {words[-1]})"
    for word in reversed(words[:-1]):
        tree = f"({label} ({label} {word}) {tree})"
    return f" {tree}\n"


@pytest.fixture
def authors_files(tmp_path):
    folder = tmp_path / "authors"
    (folder / "201").mkdir(parents=True)
    (folder / "201/dev_custom.txt").write_text(
        line(4, "Call", "me") + line(0, "In", "C:\\") + line(0, "a b", "-AMP-", "-LRB-")
    )
    (folder / "201/test_custom.txt").write_text(line(0, "Call", "me") + line(4, "New", "one") * 3)
    with zipfile.ZipFile(folder / "trees1.zip", "w") as zipped:
        zipped.writestr("train.txt", line(1, "Toxic", "words"))
        zipped.writestr("train_orig.txt", f" (7 MONGLY01 {line(1, 'Toxic', 'words').strip()} (1 A%20file))\n")
    (folder / "trees1dev_manual_fraction.txt").write_text(line("0.33", "One", "vote") + line("0.66", "Two", "votes"))
    (folder / "trees1dev_manual_sensitive.txt").write_text(line(1, "One", "vote") + line(1, "Two", "votes"))
    return folder


def test_the_authors_files_are_served_with_every_row(project, authors_files):
    run("add", "released", "--documents", authors_files)
    corpus = build(project, "released")
    dev = sensicorpus.load("released", "PPAY", split="dev")
    assert [list(tokens) for tokens in dev["tokens"]] == [["Call", "me"], ["In", "C:\\"], ["a b", "&", "("]]
    assert [(len(tree.leaves()), label) for tree, label in sensicorpus.trees("released", "PPAY", split="dev")] == [
        (2, 1),
        (2, 0),
        (3, 0),
    ]
    assert len(sensicorpus.load("released", "PPAY", split="test")) == 4
    assert sensicorpus.load("released", "TOXIC")["doc_id"].tolist() == ["MONGLY01"]
    assert sensicorpus.load("released", "TOXIC", "golden", "dev")[["label", "votes_sensitive"]].to_numpy().tolist() == [
        [0, 1],
        [1, 2],
    ]
    assert "These splits leak" in (corpus.release / "README.md").read_text()
    assert run("audit", "released", "--json") == run("audit", authors_files, "--json")


def test_audit_finds_the_flaws_in_the_authors_files(authors_files):
    found = json.loads(run("audit", authors_files / "201", "--json"))["PPAY-silver"]
    assert (found["test_in_dev"], found["test_contradictory"], found["test_in_train"]) == (0.25, 0.25, None)
    (authors_files / "201/test_custom.txt").write_text(line(0, "Fine") + " (0 (0 broken)\n")
    assert "test_custom.txt, line 2" in run("audit", authors_files, status=2)


@given(st.lists(st.sampled_from(["(0 ", "(0 a)", "(0 \\)", "(0 b c)", "(0  )", ")", " ", "(", "x"]), max_size=8))
def test_any_tree_line_is_refused_or_gives_a_sound_tree(pieces):
    try:
        tree = read_line(f"(0 {''.join(pieces)})")
    except ValueError:
        return
    assert [unescape(leaf) for leaf in Tree.fromstring(tree.tree).leaves()] == tree.tokens


def test_the_authors_zips_load_with_the_right_labels(project):
    wrapped = "".join(f" (7 MONGLY0{n} {line(n, 'Class', str(n)).strip()} ({n} file))\n" for n in range(4))
    for number in range(4):
        (project / f"authors/20{number + 1}").mkdir(parents=True)
        with zipfile.ZipFile(project / f"authors/trees{number}.zip", "w") as zipped:
            zipped.writestr("train_orig.txt", wrapped)
        with zipfile.ZipFile(project / f"authors/20{number + 1}/data_full_random_cleaned.zip", "w") as zipped:
            zipped.writestr("train.txt", line(4, "Topic", str(number)) + line(0, "Not", "it"))
    run("add", "released", "--documents", "authors")
    build(project, "released")
    for number, type in enumerate(["GHOST", "TOXIC", "CHEMI", "REGUL"]):
        assert sensicorpus.load("released", type)["label"].tolist() == [int(n == number) for n in range(4)]
    for number, type in enumerate(["PPAY", "FAS", "FCAST", "EDENCE"]):
        assert sensicorpus.load("released", type).query("label == 1")["text"].tolist() == [f"Topic {number}"]


def test_berkeley_takes_its_types_from_the_categories(server, project, monkeypatch):
    members = {}
    for number, categories in enumerate(["3,6,2\n4,10,1\n", "1,3,1\n3,10,1\n", "1,1,2\n"]):
        members[f"enron_with_categories/1/{number}.txt"] = f"Message-ID: <{number}@x>\n\n{' '.join(prose(number))}"
        members[f"enron_with_categories/1/{number}.cats"] = categories
    server.files["/archive"] = archive(members, "gz")
    monkeypatch.setattr(berkeley, "URLS", [f"{server.url}/archive"])
    run("add", "berkeley")
    corpus = build(project, "berkeley")
    found = table(corpus, "labels").query("label == 1").set_index("type")["doc_id"].to_dict()
    assert (
        found == {"CALIFORNIA": "0", "SECRECY": "0", "LEGAL": "1", "PERSONAL": "1"} and corpus.params.segment.keep_names
    )


def test_tab_keeps_its_splits_and_its_marks_are_golden(server, project, monkeypatch):
    for number, split in enumerate(["train", "dev", "test"]):
        mention = {"start_offset": 1, "end_offset": 4, "confidential_status": "HEALTH"}
        plain = {"start_offset": 90, "end_offset": 95, "confidential_status": "NOT_CONFIDENTIAL"}
        annotations = {"one": {"entity_mentions": [mention, plain]}, "two": {"entity_mentions": []}}
        case = {"doc_id": f"001-{number}", "text": " " + " ".join(prose(number)), "annotations": annotations}
        server.files[f"/echr_{split}.json"] = json.dumps([case]).encode()
    monkeypatch.setattr(tab, "URL", f"{server.url}/")
    run("add", "tab")
    build(project, "tab")
    rows = sensicorpus.load("tab", "HEALTH", "golden", "test")
    assert (
        rows["text"].tolist() == prose(2)
        and rows["label"].tolist() == [1, 0, 0, 0]
        and set(rows["doc_id"]) == {"001-2"}
    )
