"""The Monsanto papers: the 118 documents of the plaintiffs' lawyers' chart, each under one of four headings."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from sensicorpus.sources.base import Job, Source, SourceFile, ThesisFigures, paper
from sensicorpus.support.downloads import Lookup, Remote, starts_with
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import stays_inside

CHART_URL = "https://raw.githubusercontent.com/neerbek/taboo-mon/3dc74fd38b112531db8b5f696ed92b894cc0a3b3/"
WAYBACK_URL = "https://archive.org/wayback/available?url={url}&timestamp=20180412"
UCSF_SEARCH_URL = "https://metadata.idl.ucsf.edu/solr/ltdl3/query?q=batesexpanded:{bates}&wt=json"
UCSF_FILE_URL = "https://download.industrydocuments.ucsf.edu/{0[0]}/{0[1]}/{0[2]}/{0[3]}/{0}/{0}.pdf"
CHART, AUTHORS_CHART = "monsantoLabelEntries.json", "monsantoDataEntries.json"
CHART_HASHES = {
    CHART: "774999b55b77b601eec3e54db93b4be2288c553616792f2e5490f4cd75331da0",
    AUTHORS_CHART: "349b1b1e41d488483a2199776d907feb4c89f5a9ee25d488ede3ff6d4746bd71",
}
# By the first word of the chart's heading, in the order of the authors' class numbers.
TYPES = {"Ghostwriting": "GHOST", "Surfactants": "TOXIC", "Absorption": "CHEMI", "Regulatory": "REGUL"}
BATES = re.compile(r"(MONGLY|ACQUAVELLAPROD|ASSIGNEDID) ?([0-9O]+)")


@dataclass(frozen=True)
class Entry:
    bates: str
    type: str
    url: str
    title: str
    description: str

    @property
    def file_name(self) -> str:
        return unquote(self.url.rsplit("/", 1)[-1].replace("\\", ""))  # the authors' chart is shell-escaped


def read_chart(path: Path) -> list[Entry]:
    text = path.read_text("utf-8-sig", errors="replace")
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        raise SensicorpusError(f"{path.name}, line {error.lineno}: {error.msg}.") from error
    if not isinstance(items, list):
        raise SensicorpusError(f"{path.name}, line 1: the chart must be a list of entries.")
    entries, position = [], text.index("[")
    for item in items:
        start = re.compile(r"[\s,]*").match(text, position + 1).end()  # type: ignore[union-attr]
        position = json.JSONDecoder().raw_decode(text, start)[1] - 1
        try:
            entries.append(_entry(item))
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            line = text.count("\n", 0, start) + 1
            raise SensicorpusError(f"{path.name}, line {line}: the entry lacks a valid {error}.") from error
    return entries


def repair_bates(written: str) -> str | None:
    """Some ids have a letter O for a zero, or words of the title stuck on."""
    bates = BATES.match(written.strip())
    return bates[1] + bates[2].replace("O", "0") if bates else None


def _entry(item: dict[str, Any]) -> Entry:
    if not (bates := repair_bates(item["monsantoId"])):
        raise ValueError("'monsantoId'")
    if not (type := TYPES.get(re.split(r"\W", item["label"])[0])):
        raise ValueError("'label'")
    title, description = item["uriText"].strip(), item["text"]["val"].strip()
    entry = Entry(bates, type, item["uri"], title, description)
    if not entry.file_name or not stays_inside(entry.file_name):
        raise ValueError("'uri'")
    return entry


def _wayback_urls(answer: Any) -> list[str]:
    closest = answer["archived_snapshots"].get("closest")
    # "id_" asks for the file as it was captured, without the archive's frame around it.
    return [re.sub(r"/(\d{14})/", r"/\1id_/", closest["url"], count=1)] if closest else []


def _ucsf_urls(answer: Any) -> list[str]:
    return [UCSF_FILE_URL.format(document["id"]) for document in answer["response"]["docs"]]


def _remote(entry: Entry, authors_name: str) -> Remote:
    urls = list(dict.fromkeys([entry.url, entry.url.rsplit("/", 1)[0] + "/" + quote(authors_name, safe="$=")]))
    urls = urls if authors_name != entry.file_name else urls[:1]
    locations: list[str | Lookup] = [*urls]
    locations += [Lookup(WAYBACK_URL.format(url=quote(url, safe="")), _wayback_urls) for url in urls]
    if not entry.bates.startswith("ASSIGNEDID"):
        locations.append(Lookup(UCSF_SEARCH_URL.format(bates=entry.bates), _ucsf_urls))
    others = [authors_name] if authors_name != entry.file_name else []
    return Remote(entry.file_name, locations, check=_check_pdf, other_names=others)


def _check_pdf(path: Path) -> str:
    # With no hash to go by, the end marker is what shows that a file was not cut short.
    return starts_with(b"%PDF-", "a PDF")(path) or ("" if b"%%EOF" in path.read_bytes() else "the PDF is cut short")


def files(job: Job) -> Iterator[SourceFile]:
    downloader = job.downloader()
    charts = downloader.require_all([Remote(n, [CHART_URL + n], {"sha256": h}) for n, h in CHART_HASHES.items()])
    entries = read_chart(charts[CHART])
    authors_names = {entry.bates: entry.file_name for entry in read_chart(charts[AUTHORS_CHART])}
    remotes = [_remote(entry, authors_names.get(entry.bates, entry.file_name)) for entry in entries]
    paths, failures = downloader.fetch_all(remotes)
    job.report_missing(
        [entry.bates for entry in entries if entry.file_name not in paths], "\n".join(map(str, failures))
    )
    for entry in entries:
        if entry.file_name in paths:
            yield SourceFile(
                entry.bates,
                paths[entry.file_name],
                labels={type: int(type == entry.type) for type in TYPES.values()},
                metadata={"title": entry.title, "description": entry.description, "url": entry.url},
            )


SOURCE = Source(
    "monsanto",
    files,
    title="Sensitive sentences in the Monsanto papers",
    description="Internal Monsanto documents made public in the Roundup litigation, sorted into four types.",
    credit="Documents published by Baum, Hedlund, Aristei & Goldman. Chart transcribed by Jan Neerbek and colleagues.",
    terms="Court exhibits with no stated licence; the transcribed chart is MIT",
    labelled_by="Lawyers at Baum, Hedlund, Aristei & Goldman filed each document under one of four headings.",
    definitions={
        "GHOST": "The company's hidden hand in the scientific record: drafting papers that others sign, reviewing "
        "its critics, or pressing a journal to withdraw a study.",
        "TOXIC": "Whether glyphosate, Roundup or its surfactants cause cancer or other harm, and choices to skip, "
        "stop or hold back the tests that would tell.",
        "CHEMI": "How the ingredients enter, move through and leave a body, and what studies of that found or "
        "were feared to find.",
        "REGUL": "Watching, lobbying or rewarding regulators and officials to head off an unwelcome ruling.",
    },
    references=[
        paper(
            "A Real-World Data Resource of Complex Sensitive Sentences Based on Documents from the Monsanto Trial",
            2020,
            *("Jan Neerbek", "Morten Eskildsen", "Peter Dolog", "Ira Assent"),
        )
    ],
    # Tables 10.4, 10.5, 10.2 and 10.3.
    thesis=ThesisFigures(
        silver={
            "GHOST": (5900, 500, 532, 3466),
            "TOXIC": (2200, 340, 352, 1446),
            "CHEMI": (2100, 300, 302, 1351),
            "REGUL": (1950, 300, 298, 1274),
        },
        golden={
            "GHOST": (144, 62, 90, 77),
            "TOXIC": (134, 65, 53, 57),
            "CHEMI": (123, 61, 66, 32),
            "REGUL": (139, 69, 67, 34),
        },
        lengths={
            "characters": (1175, 1122, 2428, 2062, 3165, 573, 195, 54),
            "words": (705, 2339, 1881, 1076, 572, 605, 203, 114, 42),
        },
    ),
    benchmarked_in="thesis",
    defaults={
        "extract": {"pdf_engine": "pdfminer"},
        "segment": {"keep_names": True},
        "parse": {"model": "benepar_en3"},
        "silver": {"exclusive": True},
    },
    permanent_ids=True,
    public_ids=True,
    mend_id=repair_bates,
)
