"""Run the commands, code and params that the README and the docs show, page by page."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from ruamel.yaml import YAML

from helpers.dataverse import TOKEN, Dataset, dataverse
from helpers.pages import Person
from helpers.projects import build, run, set_params
from sensicorpus.app import server
from sensicorpus.cli.reference import reference
from sensicorpus.core.params import read_params
from sensicorpus.release.dataverse import client
from sensicorpus.sources import SOURCES
from sensicorpus.sources import sample as sample_source

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These need the real hosts or hours of training, or are how the tests themselves are run. Other tests cover them.
NOT_RUN = ("dvc repro report@monsanto", "sensicorpus train-parser", "make ", "pip ", "python ", "dask ", "source ")


class Reader:
    """Follows a page in a project with the sample built, beside the files that the pages speak of."""

    def __init__(self, root, stand_in, monkeypatch):
        self.stand_in, self.monkeypatch, self.names = stand_in, monkeypatch, {}
        shutil.copytree(sample_source.DOCUMENTS, root / "memos")
        shutil.copytree(sample_source.DOCUMENTS, root.parent / "new", ignore=shutil.ignore_patterns("[!t]*"))
        workbook = Workbook()
        for row in list(csv.reader(sample_source.LABELS.read_text().splitlines()))[:-8]:
            workbook.active.append(row)
        workbook.save(root / "labels.xlsx")

    def with_real_names(self, text):
        doi = next(iter(self.stand_in.datasets), "")
        return text.replace("https://dataverse.harvard.edu", self.stand_in.url).replace("doi:10.5072/FK2/EXAMPLE", doi)

    def python(self, code):
        exec(code, self.names)

    def yaml(self, text):
        values = YAML(typ="safe").load(text)
        if "terms" in values:
            Path("annotation/sample/withhold.yaml").write_text(text)
            return
        own = YAML(typ="safe").load(Path("params.yaml"))["corpora"] | values.get("corpora", {})
        set_params(Path.cwd(), **values | {"corpora": own})
        assert read_params(Path("params.yaml"), SOURCES)

    def sh(self, text):
        for line in text.splitlines():
            if (words := shlex.split(line, comments=True)) and not line.startswith(NOT_RUN):
                self.prepare(line)
                self.command(*words)

    def command(self, program, *arguments):
        if program == "cd":
            self.monkeypatch.chdir(arguments[0])
        elif program == "dvc":
            build(Path.cwd(), arguments[-1].partition("@")[2] or "sample")
        else:
            assert program == "sensicorpus"
            run(*arguments, status=int(arguments[0] == "scan"), input="y\n")

    def prepare(self, line):
        """What a page tells its reader to do between two commands."""
        if "import-votes" in line:
            workbook = load_workbook("ann.xlsx")
            workbook.active["E2"] = "yes"
            workbook.save("ann.xlsx")
        if "report@memos" in line and "memos" not in read_params(Path("params.yaml"), SOURCES):
            run("add", "memos", "--documents", "memos", "--labels", "labels.xlsx")
        if "enron-w-trees" in line:
            dataset = self.stand_in.datasets["doi:10.5072/FK2/TREES"] = Dataset(
                {"metadataBlocks": {"citation": {"fields": []}}}
            )
            self.stand_in.add_file(dataset, "train.txt", b" (4 (4 Call) (4 me))\n", {})
            dataset.released, dataset.draft = [dataset.draft | {"number": 1}], None


def blocks(page):
    return re.findall(r"^```(sh|python|yaml)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


# The tutorial starts in an empty folder, so it has a test of its own.
SHOWING = [page for page in PAGES if blocks(page) and page.name != "tutorial.md"]


@pytest.mark.parametrize("page", SHOWING, ids=lambda page: page.name)
def test_what_a_page_shows_works(page, sample, monkeypatch):
    monkeypatch.setattr(server, "serve", lambda app, access, *_: Person(app, access, *access.people[0]))
    monkeypatch.setattr(client, "POLL_SECONDS", 0.001)
    with dataverse() as stand_in:
        monkeypatch.setenv("DATAVERSE_API_TOKEN", TOKEN)
        monkeypatch.setenv("DATAVERSE_URL", stand_in.url)
        reader = Reader(sample.root, stand_in, monkeypatch)
        for language, text in blocks(page):
            getattr(reader, language)(reader.with_real_names(text))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    for page in PAGES:
        for target, _, anchor in (
            link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())
        ):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            assert not anchor or anchor in anchors(path), (page.name, anchor)


def test_the_reference_is_that_of_todays_code():
    assert (ROOT / "docs/reference.md").read_text() == reference(), "Run: make reference"
