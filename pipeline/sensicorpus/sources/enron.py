"""The EDRM Enron collection with the relevance judgements of the TREC 2010 Legal track's learning task."""

import gzip
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from sensicorpus.core.params import Params
from sensicorpus.sources.archives import members
from sensicorpus.sources.base import Job, Source, SourceFile, ThesisFigures, paper
from sensicorpus.support.downloads import Remote, starts_with
from sensicorpus.support.errors import SensicorpusError, listing
from sensicorpus.support.progress import warn

_QRELS_MIRROR = "https://trec-legal.umiacs.umd.edu/corpora/trec/legal10-results/qrels.t10legallearn.gz"
QRELS = Remote(
    "qrels.t10legallearn.gz",
    ["https://trec.nist.gov/data/legal/10/qrels.t10legallearn.gz", _QRELS_MIRROR],
    {"sha256": "5a170f455c3d1f3088c3505df0ca1a40934d273a7266ca08c6248b7cd84e9b66"},
    check=starts_with(b"\x1f\x8b", "a gzip file"),
    may_differ=[_QRELS_MIRROR],
)
ARCHIVE = Remote(
    "edrmv2txt-v2.tar.bz2",
    ["https://trec-legal.umiacs.umd.edu/corpora/trec/legal10/edrmv2txt-v2.tar.bz2"],
    {"sha256": "87ae04ed6eee7dc3902c88f0029c6996466e71887b9070605c770f7975c0c06b"},
    check=starts_with(b"BZh", "a bzip2 file"),
)
# The thesis names 201 to 204.
TYPES = dict(enumerate(["ESTATE", "PPAY", "FAS", "FCAST", "EDENCE", "LOADS", "ANALYSTS", "FOOTBALL"], 200))
PUBLISHED_JUDGED = 2720
PUBLISHED_RELEVANT = dict(enumerate([261, 384, 996, 481, 475, 1366, 135, 1294], 200))

_LINE = re.compile(rb"[ \t]*(\d{1,9}):(\S+)[ \t]+\d+[ \t]+(-1|0|1)\s*")
# All but 0.4% of the lines are unjudged, so runs of them are checked and skipped in one match.
_UNJUDGED_RUN = re.compile(rb"(?:\d{1,9}+:[!-~]++ \d++ -1\n)*+")


class EnronParams(Params):
    topics: list[Annotated[int, Field(ge=200, le=207)]] = Field([201, 202, 203, 204], min_length=1)
    """For `enron`: TREC's topics, from 200 to 207."""
    keep_unjudged: bool = False
    """For `enron`: keep all 685,592 documents, the others as unlabelled."""


def read_qrels(path: Path, topics: Collection[int]) -> dict[str, dict[str, int]]:
    """Each judged document's labels by type."""
    labels: dict[str, dict[str, int]] = defaultdict(dict)
    for number, line in _lines_worth_reading(path):
        if not (fields := _LINE.fullmatch(line)):
            shown = line[:80].decode(errors="replace").strip()
            raise SensicorpusError(f"{path.name}, line {number}: expected 'TOPIC:DOCID STRATUM REL', found '{shown}'.")
        topic, doc_id, label = int(fields[1]), fields[2].decode(errors="replace"), int(fields[3])
        if topic in topics and label >= 0 and labels[doc_id].setdefault(TYPES[topic], label) != label:
            raise SensicorpusError(f"{path.name}, line {number}: {doc_id} was already judged the other way.")
    return labels


def _lines_worth_reading(path: Path) -> Iterator[tuple[int, bytes]]:
    number = 0
    try:
        with gzip.open(path) as file:
            while block := file.read(1 << 22) + file.readline(1 << 12):
                position = 0
                while (start := _UNJUDGED_RUN.match(block, position).end()) < len(block):  # type: ignore[union-attr]
                    number += block.count(b"\n", position, start) + 1
                    position = block.find(b"\n", start) + 1 or len(block)
                    if block[start:position].strip():
                        yield number, block[start:position]
                number += block.count(b"\n", position)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SensicorpusError(f"{path} is damaged ({error}). Move it away to download a new copy.") from error


def _doc_id(member: str) -> str:
    return member.rpartition("/")[2].removesuffix(".txt")


def _compare_with_published(labels: dict[str, dict[str, int]], topics: Collection[int]) -> list[dict[str, object]]:
    counts = Counter(pair for judged in labels.values() for pair in judged.items())
    rows: list[dict[str, object]] = []
    for topic in topics:
        type, expected = TYPES[topic], PUBLISHED_RELEVANT[topic]
        judged, relevant = counts[type, 0] + counts[type, 1], counts[type, 1]
        rows.append(
            {"type": type, "judged": judged, "published judged": PUBLISHED_JUDGED}
            | {"relevant": relevant, "published relevant": expected}
        )
        if (judged, relevant) != (PUBLISHED_JUDGED, expected):
            warn(
                f"Topic {topic} has {judged:,} judged and {relevant:,} relevant documents; "
                f"TREC published {PUBLISHED_JUDGED:,} and {expected:,}."
            )
    return rows


def files(job: Job) -> Iterator[SourceFile]:
    paths = job.downloader().require_all([QRELS, ARCHIVE])
    labels = read_qrels(paths[QRELS.name], job.params.topics)
    job.facts["judgements"] = _compare_with_published(labels, job.params.topics)
    seen: set[str] = set()

    def wanted(member: str) -> bool:
        doc_id = _doc_id(member)
        return (doc_id in labels or job.params.keep_unjudged and member.endswith(".txt")) and doc_id not in seen

    for member, content in members(paths[ARCHIVE.name], wanted):
        seen.add(doc_id := _doc_id(member))
        message = ".".join(doc_id.split(".")[:3])  # an attachment adds a fourth part to its message's id
        yield SourceFile(doc_id, content=content, labels=labels.get(doc_id, {}), metadata={"family": message})
    absent = sorted(labels.keys() - seen)
    job.report_missing(absent, f"Judged, but not in {paths[ARCHIVE.name]}: {listing(absent)}")


SOURCE = Source(
    "enron",
    files,
    title="Sensitive sentences in the Enron collection",
    description="Enron's mail and attachments, with the judgements of the TREC 2010 Legal track's learning task.",
    credit="EDRM Enron Email Data Set v2 by ZL Technologies, Inc. (http://www.zlti.com). Judgements by NIST's TREC.",
    notices={"EDRM Enron Email Data Set has been produced": "licence_notice"},
    terms="CC BY 3.0 US",
    licence="CC BY 4.0",
    labelled_by="The TREC 2010 Legal track's assessors judged documents against mock requests for production.",
    definitions={
        "ESTATE": "Enron's dealings in real estate.",
        "PPAY": "Prepay deals: commodity trades structured so that Enron was paid up front, as with a loan.",
        "FAS": "Deals that Enron presented as meeting the accounting standard FAS 140, or FAS 125 before it.",
        "FCAST": "Whether Enron had met, or would meet, its financial forecasts and plans.",
        "EDENCE": "Keeping, changing, deleting or shredding documents and other evidence.",
        "LOADS": "Energy schedules and bids, with the expected size and place of loads.",
        "ANALYSTS": "Contact with financial analysts about Enron's condition, coverage or rating.",
        "FOOTBALL": "Fantasy football and betting on football.",
    },
    references=[
        paper(
            "Selective Training: A Strategy for Fast Backpropagation on Sentence Embeddings",
            2019,
            *("Jan Neerbek", "Peter Dolog", "Ira Assent"),
        )
    ],
    # Section 9.5, which gives the sensitive rows only as a rounded share.
    thesis=ThesisFigures(
        silver={
            "PPAY": (104256, 15000, 15000, round(0.13 * 134256)),
            "FAS": (124266, 27000, 27000, round(0.59 * 178266)),
            "FCAST": (187366, 40000, 40000, round(0.31 * 267366)),
            "EDENCE": (117913, 25000, 25000, round(0.23 * 167913)),
        }
    ),
    benchmarked_in="thesis",
    params=EnronParams,
    defaults={"segment": {"keep_names": True}, "parse": {"model": "benepar_en3"}},
    permanent_ids=True,
    public_ids=True,
)
