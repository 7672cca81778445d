import shutil

import pytest

from helpers.pages import office
from helpers.projects import run
from sensicorpus.app.access import PAGES, ROLES, own_address


def test_every_page_needs_a_link_and_each_role_opens_only_its_own(corpus):
    people = office(corpus, *(f"{role}:{role}" for role in ROLES))
    addresses = {page: "/" if page == "overview" else f"/{page}" for page in PAGES if page != "detect"}
    stranger = people[0].client.application.test_client()
    assert {stranger.get(address).status_code for address in [*addresses.values(), "/enter/guess", "/report/page"]} == {
        403
    }
    for person, role in zip(people, ROLES, strict=True):
        assert {page for page, address in addresses.items() if person.open(address).status == 200} == ROLES[role] - {
            "detect"
        }
    assert people[0].open("/document?id=memo01.txt").status == 403


def test_other_sites_and_hosts_are_turned_away_and_a_proxy_is_not(corpus):
    (ida,) = office(corpus, "ida")
    assert ida.client.get("/", headers={"Host": "other.example"}).status_code == 403
    assert (
        ida.client.post("/review/skip", data={"id": "a"}, headers={"Origin": "http://localhost:1"}).status_code == 403
    )
    assert "--user" in run("serve", "own", "--host", "0.0.0.0", status=2)
    (ida,) = office(corpus, "ida", host="0.0.0.0")
    proxied = {"base_url": "http://office.example", "headers": {"Origin": "https://office.example"}}
    assert ida.client.get(ida.link, **proxied).location == "/"
    assert ida.client.post("/review/skip", data={"id": "a"}, **proxied).location == "/review"


@pytest.mark.parametrize(
    "address", ["//other.example", "/\\other.example", "https://other.example", "/\t/other.example", None]
)
def test_a_redirect_never_leaves_the_server(address):
    assert own_address(address) == "/"


def test_links_outlive_the_processed_folder_but_not_their_place_on_the_command_line(corpus, tmp_path):
    (ida,) = office(corpus, "ida:annotator")
    kept = shutil.move(corpus.processed, tmp_path / "kept")
    shutil.copytree(kept, corpus.processed, ignore=shutil.ignore_patterns(".*"))
    assert office(corpus, "ida:annotator")[0].link == ida.link
    assert office(corpus, "ida:adjudicator")[0].open(ida.link).status == 403


def test_a_second_persons_link_takes_over_the_browser_and_the_first_ones_page_is_refused(corpus):
    ida, bo = office(corpus, "ida:annotator", "bo:annotator")
    page = ida.open("/annotate")
    assert "bo, annotator" in ida.open(bo.link).text
    assert "this browser is now bo's" in page.submit("Sensitive").text and not (corpus.annotation / "votes").exists()


@pytest.mark.parametrize("name", ["अनिल", "สมศักดิ์", "O’Neil"])
def test_the_owner_gives_a_name_in_any_script_and_can_change_it(corpus, name):
    (owner,) = office(corpus)
    owner.open("/annotate").submit("Go on", name="slip").follow("slip").submit("Go on", name=name)
    owner.open("/annotate").submit("Sensitive")
    assert [path.stem for path in corpus.annotation.glob("votes/*.jsonl")] == [name.lower().replace("’", "'")]
    assert owner.open("/name").submit("Go on", name="../x").status == 400
