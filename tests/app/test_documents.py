import shutil
import sqlite3

import pytest

from helpers.pages import office
from helpers.projects import build, prose, set_params
from helpers.rules import released, table
from sensicorpus import SensicorpusError
from sensicorpus.support import errors
from sensicorpus.workflows.query import parse
from sensicorpus.workflows.search import DocumentIndex


def found(page):
    return sorted(text.split()[0] for text in page.texts("//article/p[1]"))


def opened(page):
    return page.address.partition("id=")[2].partition("&")[0]


def label(corpus, doc_id):
    return table(build(corpus.root, "own", "silver"), "labels").set_index("doc_id")["label"].get(doc_id)


def test_search_takes_phrases_or_minus_prefixes_and_filters(corpus):
    (ida,) = office(corpus, "ida")

    def search(typed, **filters):
        return found(ida.open("/documents", query_string={"q": typed, **filters}))

    assert search('"secret plan"') == search("secr* -terms") == ["memo01.txt"] and search('"plan secret"') == []
    assert search("secret OR attached") == ["mail.eml", "memo01.txt"]
    assert search("secret OR attached", type="SECRET") == ["memo01.txt"]
    assert search("-near") == ["broken.pdf", "mail.eml", "mail.eml.1"] and search("", state="unread") == ["broken.pdf"]
    assert search("", split="test") == sorted(table(corpus, "splits").query("split == 'test'")["doc_id"])
    hit = ida.open("/documents?q=secret+noon")
    assert hit.texts("//mark") == hit.follow("memo01").texts("//mark") == ["secret", "noon"]
    assert hit.follow("memo01").follow("Back to the list").address == hit.address
    assert (
        "Not judged" in ida.open("/documents?q=memo15").text and "Not sensitive" in ida.open("/documents?q=memo02").text
    )


@pytest.mark.parametrize("typed", ['"open', "OR a", "a OR", "a OR -b", "a*b", "*a", "a NOT b", "(a b)"])
def test_a_search_that_would_be_misread_is_refused(typed):
    with pytest.raises(SensicorpusError):
        parse(typed)


def test_a_document_shows_its_family_what_was_not_read_and_what_is_masked(corpus):
    (ida,) = office(corpus, "ida")
    mail = ida.open("/document?id=mail.eml")
    assert mail.texts("//h1") == ["<i>Terms</i>"] and "rest in May" in mail.follow("terms.txt").text
    assert "dropped: header" in mail.follow("what is dropped").text
    assert "released as: Ring the desk on [PHONE]" in ida.open("/document?id=memo01.txt&show=dropped").text
    assert ida.open("/document?id=broken.pdf").texts("//article/p[@class='notice']")


def test_reviewers_get_different_documents_and_a_conflict_stands_until_a_curator_settles_it(corpus):
    ida, bo, cy = office(corpus, "ida:reviewer", "bo:reviewer", "cy:curator")
    page = ida.open("/review")
    assert opened(bo.open("/review")) != opened(page) and "threshold" in page.text and page.texts("//mark")
    stale = bo.open(page.address)
    after = page.submit("Confirm", sensitive="SECRET", tags="Follow up, <b>")
    assert opened(after.follow("Back")) == opened(page) != opened(after)
    assert "ida decided on this after" in stale.submit("Confirm", sensitive=[]).text
    bo.open(page.address).submit("Confirm", sensitive=[])
    assert label(corpus, opened(page)) is None and "disagree on 1 documents" in cy.open("/").text
    assert found(cy.open("/documents?tag=<b>&state=reviewed")) == [opened(page)]
    cy.open(f"/document?id={opened(page)}").submit("Confirm", sensitive=[])
    assert label(corpus, opened(page)) == 0


def test_the_server_follows_a_rebuild_and_a_review_can_be_undone_after_it(corpus):
    (ida,) = office(corpus, "ida")
    ida.open("/document?id=memo00.txt").submit("Confirm", sensitive="SECRET")
    (corpus.params.documents / "memo00.txt").rename(corpus.params.documents / "moved.txt")
    (corpus.params.documents / "new.txt").write_text(f"The zebra came late. {prose(90)[0]}")
    shutil.rmtree(corpus.processed)  # as DVC deletes a stage's outputs before it runs
    during = ida.open("/documents?q=secret")
    assert found(during) == ["memo01.txt"] and "A new build is under way" in during.text
    build(corpus.root, "own")
    assert found(ida.open("/documents?q=zebra")) == ["new.txt"] and label(corpus, "moved.txt") == 1
    ida.open("/decisions").submit("Undo")
    assert label(corpus, "moved.txt") == 0


def test_a_new_type_is_defined_on_the_page_and_opens_reviewed_documents_again(corpus):
    set_params(corpus.root, "own", labels=None)
    (corpus.annotation / "types.yaml").write_text('# Ours\nSECRET: ""\n')
    (ida,) = office(build(corpus.root, "own"), "ida")
    assert "no definition of SECRET" in ida.open("/").text
    page = ida.open("/types")
    page.submit("Save SECRET", definition="Plans\r\nand prices")
    assert page.submit("Save SECRET", definition="Other").status == 409
    assert "Plans\nand prices" in ida.open("/annotate").texts("//p[@class='lines']")
    ida.open("/document?id=memo00.txt").submit("Confirm")
    ida.open("/types").submit("Add it", type="Pay day", definition="Wages.")
    assert "memo00.txt" in found(ida.open("/documents?state=unjudged"))
    assert ["As you confirmed" in text for text in ida.open("/document?id=memo00.txt").texts("//label/small")] == [
        True,
        False,
    ]
    assert (corpus.annotation / "types.yaml").read_text().startswith("# Ours")


def test_a_curator_withholds_from_the_document_and_takes_it_back(corpus):
    (corpus.annotation / "withhold.yaml").write_text("# Ours\nterms: [noon]\n")
    ida, bo = office(corpus, "ida", "bo:reviewer")
    ida.open("/document?id=memo03.txt").submit("whole document")
    ida.open("/document?id=memo01.txt").submit("This name", words="secret plan")
    ida.open("/document?id=memo01.txt").submit("Their sentences", words="Ring the desk")
    assert ida.open("/document?id=memo01.txt").submit("This name", words="absent").status == 400
    assert bo.client.post("/document/withhold?id=memo01.txt").status_code == 403
    text = " ".join(released(build(corpus.root, "own", "split"))["text"])
    assert not [words for words in (prose(3)[0], "secret plan", "Ring the desk", "noon") if words in text]
    ida.open("/decisions").submit("Release it again")
    assert prose(3)[0] in set(released(build(corpus.root, "own", "split"))["text"])
    assert (corpus.annotation / "withhold.yaml").read_text().startswith("# Ours")


def test_without_the_detectors_the_other_pages_work(corpus, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: name != "sklearn")
    (ida,) = office(corpus, "ida")
    assert "[detectors]" in ida.open("/detect").text
    assert "Saved" in ida.open("/review").submit("Confirm").text


def test_a_full_disk_is_named_and_leaves_no_half_index(corpus, monkeypatch):
    def cramped(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 2")
        return database

    shutil.rmtree(corpus.processed / "search", ignore_errors=True)
    with monkeypatch.context() as full, pytest.raises(SensicorpusError, match=r"search index.*disk is full"):
        full.setattr(sqlite3, "connect", cramped)
        DocumentIndex(corpus)
    assert "memo01.txt" in DocumentIndex(corpus)


def test_a_reviewer_need_not_wait_for_the_first_ranking(corpus, monkeypatch):
    monkeypatch.setattr("sensicorpus.app.ranking.Rankings.refresh", lambda *_: None)
    (ann,) = office(corpus, "ann:reviewer")
    first = ann.open("/review").follow("Start now")
    assert "The ranking is not ready" in first.text
    second = first.submit("Confirm")
    assert second.address.startswith("/review/document") and second.address != first.address
