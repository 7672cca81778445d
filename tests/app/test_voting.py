import threading
from contextlib import suppress

import lxml.html
import requests

from helpers.pages import browser, office, press, running
from helpers.projects import build
from helpers.rules import released
from sensicorpus.annotation.votes import read_votes


def votes(corpus, name):
    return read_votes(corpus.annotation / f"votes/{name}.jsonl")


def sentence(page):
    return page.texts("//*[@id='sentence']")[0]


def test_annotators_and_an_adjudicator_work_by_keyboard_in_a_browser(corpus):
    with browser() as chromium:
        page = chromium.new_page(viewport={"width": 1366, "height": 650})
        with running("annotate", "own", "--user", "ida", "--user", "bo") as (_, links):
            for link, keys in zip(links, ("yyyynn", "yyynns"), strict=True):
                page.goto(link)
                page.reload()
                first = page.text_content("#sentence")
                press(page, "n")
                assert "Saved" in page.text_content("#status")
                press(page, "b")  # a slip, taken back
                assert page.text_content("#sentence") == first
                page.evaluate(
                    "n => getSelection().setBaseAndExtent(n.firstChild, 0, n.firstChild, 9)",
                    page.query_selector("#sentence"),
                )
                page.dispatch_event("#sentence", "mouseup")
                for key in keys:
                    press(page, key)
                assert "2 votes from different people" in page.text_content("main")
            assert "You voted on 5 of 6" in page.text_content("main")
            page.go_back()
            port = link.split(":")[2].partition("/")[0]
        with running("adjudicate", "own", "--user", "cy", port=port) as (_, (link,)):
            press(page, "y")  # in the tab that was left open
            assert "Nothing was saved" in page.text_content("#status")
            page.goto(link)
            cast, buttons = page.locator(".cast").bounding_box(), page.locator("footer").bounding_box()
            assert cast["y"] + cast["height"] < buttons["y"] and buttons["y"] + buttons["height"] <= 650
            press(page, "n")
            assert page.is_visible("#finished")
    assert [first[start:end] for start, end in votes(corpus, "ida")[1].spans] == [first[:9].strip()]
    golden = released(build(corpus.root, "own", "split")).query("labels == 'golden'")
    assert sorted(golden["label"]) == [0, 0, 1, 1, 1]


def test_a_double_click_an_unsaved_edit_and_a_silent_server_lose_nothing(corpus):
    with browser() as chromium, running("serve", "own", "--user", "ida:curator") as (_, (link,)):
        page = chromium.new_context(viewport={"width": 390, "height": 700}).new_page()
        page.goto(link)
        page.click("nav >> text=Annotate")
        page.locator("[value=sensitive]").dblclick(delay=200)
        page.wait_for_selector(".saved")
        assert len(votes(corpus, "ida")) == 1
        page.goto(link.partition("/enter")[0] + "/review/document?id=memo12.txt")
        assert page.locator("aside").bounding_box()["y"] < page.locator("#text").bounding_box()["y"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.keyboard.press("1")
        asked = []
        page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        page.keyboard.press("s")
        assert "not saved" in asked[0] and "memo12" in page.url
        page.keyboard.press("1")
        page.route("**/review/document*", lambda route: route.fulfill(status=204))  # the page stays, with no answer
        page.keyboard.press("c")
        page.keyboard.press("c")
        assert "was not sent" in page.text_content("#status")
        address, page = page.url, page.context.new_page()
        page.goto(address)
        page.focus("[form=skip]")
        press(page, "Enter")
    assert not (corpus.annotation / "reviews.jsonl").exists()


def test_a_repeated_vote_is_refused_and_a_skip_erases_nothing(corpus):
    (ida,) = office(corpus, "ida:annotator")
    page = ida.open("/annotate")
    page.submit("Sensitive")
    again = page.submit("Not sensitive")
    assert again.status == 409 and "earlier decision on this is saved" in again.text
    again.follow("how it stands").submit("Skip")
    assert [(vote.answer, vote.by, bool(vote.at)) for vote in votes(corpus, "ida")] == [("sensitive", "ida", True)]
    assert ida.open("/annotate").submit("Sensitive", words="never written").status == 400
    assert ida.open("/annotate/SECRET/0").status == 404


def test_nothing_that_an_annotator_sees_depends_on_anothers_votes(corpus):
    ida, bo = office(corpus, "ida:annotator", "bo:annotator")
    before = [bo.open(address).text for address in ("/", "/annotate", "/decisions")]
    ida.open("/annotate").submit("Sensitive").submit("Skip")
    assert [bo.open(address).text for address in ("/", "/annotate", "/decisions")] == before


def test_adjudicators_see_new_votes_get_different_items_and_overwrite_nothing_unseen(corpus):
    ida, bo, cy, di = office(corpus, "ida:annotator", "bo:annotator", "cy:adjudicator", "di:adjudicator")
    assert "No disagreement" in cy.open("/adjudicate").text
    ida.open("/annotate").submit("Sensitive").submit("Sensitive")
    bo.open("/annotate").submit("Not sensitive").submit("Not sensitive")
    page = cy.open("/adjudicate")
    assert sentence(di.open("/adjudicate")) != sentence(page)
    stale = di.open(page.address)
    page.submit("Sensitive")
    assert "cy decided on this after" in stale.submit("Not sensitive").text
    di.open(page.address).submit("Skip")
    bo.open(page.address.replace("adjudicate", "annotate")).submit("Sensitive")  # now they agree
    assert "cy decided: sensitive" in di.open(page.address).text
    cy.open("/decisions").submit("Undo")
    assert [vote.answer for vote in read_votes(corpus.annotation / "decisions.jsonl")] == ["sensitive", "withdrawn"]


def test_no_acknowledged_vote_is_lost_when_the_server_is_killed(corpus):
    acknowledged, enough = [], threading.Event()

    def vote(link, name):
        with suppress(requests.RequestException), requests.Session() as client:
            page = client.get(link, timeout=30)
            while forms := lxml.html.fromstring(page.text).forms:
                answered = page.url.rpartition("/")[2]
                page = client.post(page.url, dict(forms[0].form_values(), vote="sensitive"), timeout=30)
                acknowledged.append((name, answered))
                if len(acknowledged) >= 40:
                    enough.set()

    names = [f"voter{number}" for number in range(12)]
    with running("annotate", "own", *(f"--user={name}" for name in names)) as (process, links):
        threads = [threading.Thread(target=vote, args=pair) for pair in zip(links, names, strict=True)]
        for thread in threads:
            thread.start()
        assert enough.wait(60)
        process.kill()
        for thread in threads:
            thread.join()
    assert all(answered in [vote.sentence_id for vote in votes(corpus, name)] for name, answered in acknowledged)
