"""The news articles of Murukannaiah et al. (2017): 543 about privacy incidents and 781 that are not."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from sensicorpus.sources.archives import members
from sensicorpus.sources.base import Job, Source, SourceFile, paper
from sensicorpus.support.downloads import Remote
from sensicorpus.support.errors import SensicorpusError

URL = (
    "https://codeload.github.com/privacy-incidents-database/incidents-collection/tar.gz/"
    "d233f4bf760fb2109695a614b8643610c66557cc"
)
ARCHIVE = "privacy-incidents.tar.gz"
# GitHub does not promise the same archive bytes twice, so this hashes the articles instead.
ARTICLES_SHA256 = "a4d69f9d8a43b40123eddf2cdd8af692a20ae6ea9dd07c70c9c502cb242efd57"
_ARTICLE = re.compile(r"/dat/((?:positive|negative)_flat)/([^/]+)$")


def _articles(path: Path) -> list[tuple[str, str, bytes]]:
    """Each article's folder, name and content."""
    found = members(path, lambda name: bool(_ARTICLE.search(name)))
    return sorted((match[1], match[2], content) for name, content in found if (match := _ARTICLE.search(name)))


def articles_hash(path: Path) -> str:
    lines = sorted(f"{folder} {hashlib.sha256(content).hexdigest()}\n" for folder, _, content in _articles(path))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _check(path: Path) -> str:
    try:
        return "" if articles_hash(path) == ARTICLES_SHA256 else "it does not hold the paper's 1,324 articles"
    except SensicorpusError as error:
        return str(error)


def files(job: Job) -> Iterator[SourceFile]:
    check = None if ARCHIVE in job.params.download.sha256 else _check
    archive = job.downloader().fetch(Remote(ARCHIVE, [URL], check=check, bytes_vary=True))
    for folder, name, content in _articles(archive):
        doc_id = f"{folder}/{name}".encode(errors="backslashreplace").decode()
        yield SourceFile(doc_id, content=content, labels={"PRIVACY": int(folder == "positive_flat")})


SOURCE = Source(
    "privacy-incidents",
    files,
    title="Sentences from news about privacy incidents",
    description="News articles that do and do not report a privacy incident.",
    credit="Collected by Pradeep K. Murukannaiah, Chinmaya Dabral, Karthik Sheshadri, Esha Sharma and Jessica Staddon "
    "for 'Learning a Privacy Incidents Database' (2017). The articles belong to their publishers.",
    terms="Copyrighted news with no licence: not for republishing",
    labelled_by="The authors of the 2017 paper labelled each article.",
    definitions={
        "PRIVACY": "A report that personal information was, or may be, collected, used or exposed improperly."
    },
    references=[
        paper(
            "Learning a Privacy Incidents Database",
            2017,
            *("Pradeep K. Murukannaiah", "Chinmaya Dabral", "Karthik Sheshadri", "Esha Sharma", "Jessica Staddon"),
        )
    ],
    benchmarked_in="incidents",
    permanent_ids=True,
    republish=False,
)
