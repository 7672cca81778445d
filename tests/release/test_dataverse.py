import json
import shutil

import pytest
import requests

import sensicorpus
from helpers.dataverse import TOKEN, Dataset, dataverse
from helpers.projects import add_folder, build, hashes, plain_documents, run, set_params
from sensicorpus import SensicorpusError
from sensicorpus.release.dataverse import client, fetching
from sensicorpus.release.dataverse.client import Dataverse
from sensicorpus.release.dataverse.publishing import Publisher
from sensicorpus.release.manifest import Release

ABOUT = {"title": "Memos", "description": "Some <b>memos</b>.", "authors": ["Quillmere"], "licence": "cc-by-4.0"}


@pytest.fixture
def server(monkeypatch, tmp_path):
    with dataverse() as state:
        monkeypatch.setattr(client, "POLL_SECONDS", 0.001)
        monkeypatch.setenv("DATAVERSE_API_TOKEN", TOKEN)
        monkeypatch.setenv("DATAVERSE_URL", state.url)
        yield state


@pytest.fixture
def corpus(project, server):
    add_folder(project, *plain_documents())
    set_params(
        project, "own", export=ABOUT, publish={"server": server.url, "collection": "lab", "contact": "a@b.example"}
    )
    return build(project, "own")


def paths(version):
    return sorted(f"{file.get('directoryLabel', '')}/{file['label']}".lstrip("/") for file in version["files"])


def writes(server):
    return [request for request in server.requests if request[0] != "GET"]


def change_a_label(corpus):
    corpus.params.labels.write_text(corpus.params.labels.read_text().replace("memo00.txt,0", "memo00.txt,1"))


@pytest.mark.parametrize("algorithm", ["MD5", "SHA-256"])
def test_two_versions_are_published_and_come_back_byte_for_byte(corpus, server, tmp_path, algorithm):
    server.algorithm = algorithm
    output = run("publish", "own")
    ((doi, dataset),) = server.datasets.items()
    assert not dataset.released
    assert "version 1.0" in (output := output + run("publish", "own", "--release", input="y\n"))
    first = hashes(corpus.release)
    change_a_label(corpus)
    second = hashes(build(corpus.root, "own", "silver").release)
    server.requests.clear()
    second_run = run("publish", "own", "--release", "--yes")
    assert all(words in second_run for words in ("From version 1.0.0 to 2.0.0", "4 relabelled", "Released version 2.0"))
    assert all(
        "2.0.0" in (corpus.release / name).read_text() for name in ("README.md", "CITATION.cff", "croissant.json")
    )
    assert len(writes(server)) == sum(first[name] != second[name] for name in first) + 1 < len(first)
    for reference, expected in ((f"{doi}@1.0", first), (doi, second)):
        run("fetch", reference, "--to", tmp_path / reference[-3:])
        assert hashes(tmp_path / reference[-3:]) == expected
    stored = "".join(path.read_text() for path in corpus.annotation.glob("*.*"))
    assert TOKEN not in output + stored + str(server.requests) + str(server.storage.requests)
    assert (corpus.annotation / "splits.jsonl").exists()


def test_the_reader_fetches_only_what_it_needs_mends_its_cache_and_works_offline(corpus, server):
    run("publish", "own", "--release", "--yes")
    (doi,) = server.datasets
    expected = sensicorpus.load("own", "SECRET", split="dev")["text"].tolist()
    assert sensicorpus.load(doi, "SECRET", split="dev")["text"].tolist() == expected
    assert len(server.storage.requests) == 2
    (fetching.Published(doi).folder / "SECRET/silver/dev.parquet").write_bytes(b"damaged")
    assert sensicorpus.load(f"{doi}@1", "SECRET", split="dev")["text"].tolist() == expected
    server.before = lambda *_: 503
    assert len(list(sensicorpus.trees(doi, "SECRET", split="dev"))) == len(expected)
    with pytest.raises(SensicorpusError, match="HTTP 503"):
        sensicorpus.load(doi, "SECRET", split="test")


def test_a_doi_is_resolved_to_its_server(corpus, server, monkeypatch):
    run("publish", "own", "--release", "--yes")
    monkeypatch.delenv("DATAVERSE_URL")
    monkeypatch.setattr(fetching, "RESOLVER", f"{server.storage.url}/")
    (doi,) = server.datasets
    server.storage.faults[f"/{doi[4:]}"] = [f"{server.url}/citation?persistentId={doi}"]
    assert "SECRET" in run("list", doi)


class Killed(BaseException):
    pass


def test_killed_at_any_request_a_rerun_ends_with_one_dataset_and_no_duplicate(corpus, server, tmp_path, monkeypatch):
    # From the first to the second, one file is replaced, one deleted and one added.
    first, second = Release(corpus.release), Release(shutil.copytree(corpus.release, tmp_path / "second"))
    (second.folder / "README.md").write_text("Another card.")
    first.manifest["files"] = dict.fromkeys(["README.md", "SECRET/silver/dev.ptb"])
    second.manifest["files"] = dict.fromkeys(["README.md", "SECRET/silver/test.ptb"])
    send, left, record = requests.Session.send, [0], tmp_path / "published.json"

    def send_then_die(*arguments, **options):
        response = send(*arguments, **options)
        left[0] -= 1
        if left[0] == 0:
            raise Killed
        return response

    def publish(release):
        publisher = Publisher(Dataverse(server.url, TOKEN), release, record, "lab", "a@b.example")
        publisher.release(publisher.upload())

    monkeypatch.setattr(requests.Session, "send", send_then_die)
    for request in range(1, 1000):
        server.datasets.clear()
        record.unlink(missing_ok=True)
        left[0] = request
        for release in (first, second):
            try:
                publish(release)
            except Killed:
                publish(release)
        (dataset,) = server.datasets.values()
        expected = [[*release.manifest["files"], "manifest.json"] for release in (first, second)]
        assert [paths(version) for version in dataset.released] == expected, request
        if left[0] > 0:
            break
    assert request > 30


def test_rate_limits_and_lost_answers_make_no_duplicates(corpus, server):
    server.before = lambda *_: 429 if len(server.requests) % 4 == 0 else None
    lost = [502] * 3
    server.after = lambda _, path: lost.pop() if path.endswith("/add") and lost else None
    run("publish", "own")
    (dataset,) = server.datasets.values()
    assert not lost and paths(dataset.draft) == sorted(hashes(corpus.release))


def test_only_our_own_files_are_deleted_and_metadata_follows_params(corpus, server):
    run("publish", "own")
    (dataset,) = server.datasets.values()
    server.add_file(dataset, "notes.csv", b"a,b", {})
    corpus.params.labels.write_text(corpus.params.labels.read_text().replace("SECRET", "PRIVATE"))
    set_params(corpus.root, "own", types=["PRIVATE"], export=ABOUT | {"title": "New"})
    build(corpus.root, "own")
    run("publish", "own")
    assert paths(dataset.draft) == sorted([*hashes(corpus.release), "notes.tab"])
    assert '"New"' in (sent := json.dumps(dataset.draft["metadata"])) and "&lt;b&gt;" in sent and "subject" in sent


def test_a_dry_run_or_a_no_sends_and_stores_nothing(corpus, server):
    before = hashes(corpus.annotation)
    assert "manifest.json" in run("publish", "own", "--dry-run")
    assert "nothing was sent" in run("publish", "own", "--release", input="n\n", status=2)
    assert not writes(server) and hashes(corpus.annotation) == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (change_a_label, "stale: the silver stage"),
        (lambda c: (c.annotation / "withhold.yaml").write_text("terms: [baker]"), "stale: the export stage"),
        (lambda c: (change_a_label(c), run("silver", "own")), "stale: the split stage"),
        (lambda c: (c.release / "SECRET/silver/dev.ptb").write_text(""), "altered"),
        (lambda c: (c.release / "notes.txt").write_text(""), "altered"),
        (
            lambda c: (set_params(c.root, "own", export={}), build(c.root, "own", "export")),
            "export.authors, export.licence",
        ),
        (
            lambda c: (set_params(c.root, "own", export=ABOUT | {"licence": "X"}), build(c.root, "own", "export")),
            "CC BY 4.0",
        ),
        (
            lambda c: set_params(c.root, "own", publish=c.params.publish.model_dump() | {"server": "http://a.example"}),
            "https",
        ),
    ],
)
def test_an_unfit_release_is_refused_before_anything_is_sent(corpus, server, spoil, message):
    spoil(corpus)
    assert message in run("publish", "own", status=2)
    assert not writes(server)


def test_the_token_is_not_echoed_or_redirected(corpus, server, monkeypatch):
    server.before = lambda *_: 302
    assert "redirects" in run("publish", "own", status=2)
    assert not server.storage.requests
    server.before = lambda *_: None
    monkeypatch.setenv("DATAVERSE_API_TOKEN", "mistyped")
    assert "Bad api key '[token]'" in run("publish", "own", status=2)


def test_a_damaged_upload_a_failed_validation_and_a_review_lock_are_reported(corpus, server):
    server.corrupts = True
    assert "checksum" in run("publish", "own", status=2)
    server.corrupts, server.validation_fails = False, True
    assert "still a draft" in run("publish", "own", "--release", "--yes", status=2)
    next(iter(server.datasets.values())).locks = ["InReview"]
    assert "locked (InReview)" in run("publish", "own", status=2)


def test_the_authors_collections_can_be_listed_and_added(project, server):
    title = {"metadataBlocks": {"citation": {"fields": [{"typeName": "title", "value": "Topic: PPAY"}]}}}
    dataset = server.datasets["doi:10.5072/FK2/AUTHORS"] = Dataset(title)
    server.add_file(dataset, "train.txt", b" (4 (4 Call) (4 me))\n", {})
    dataset.released, dataset.draft = [dataset.draft | {"number": 1}], None
    assert "train.txt" in run("fetch", "enron-w-trees", "--list") and not server.storage.requests
    run("fetch", "enron-w-trees", "--to", "authors")
    run("add", "released", "--documents", "authors")
    build(project, "released")
    assert sensicorpus.load("released", "Topic_PPAY")["label"].tolist() == [1]


def test_publishing_never_widens_access_and_the_owner_can_fetch(corpus, server, monkeypatch):
    run("publish", "own", "--release", "--yes")
    ((doi, dataset),) = server.datasets.items()
    for file in dataset.released[-1]["files"]:
        if "directoryLabel" in file:
            file |= {"restricted": True, "description": "Ask first", "categories": ["Data"]}
    change_a_label(corpus)
    rows = corpus.params.labels.read_text().splitlines()
    corpus.params.labels.write_text("\n".join([f"{rows[0]},NEW", *(f"{row},{row[-1]}" for row in rows[1:])]))
    set_params(corpus.root, "own", types=["SECRET", "NEW"])
    build(corpus.root, "own", "silver")
    run("publish", "own", "--release", "--yes")
    for file in dataset.released[-1]["files"]:
        assert file["restricted"] == ("directoryLabel" in file)
        if file.get("directoryLabel", "").startswith("SECRET"):
            assert (file["description"], file["categories"]) == ("Ask first", ["Data"])
    assert len(sensicorpus.load(doi, "NEW"))
    assert not [headers for _, headers in server.storage.requests if TOKEN in str(headers)]
    monkeypatch.delenv("DATAVERSE_API_TOKEN")
    with pytest.raises(SensicorpusError, match="HTTP 403. Not authorized"):
        sensicorpus.load(doi, "SECRET")


def test_a_doi_is_found_in_the_letter_case_that_the_server_has(corpus, server):
    run("publish", "own", "--release", "--yes")
    (doi,) = server.datasets
    server.datasets["doi:10.5072/fk2/small"] = server.datasets[doi]
    assert all("SECRET" in run("list", name) for name in (doi.lower(), "doi:10.5072/fk2/small"))
