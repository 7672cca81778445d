"""The thesis authors' own tree files, served with their splits and every row. No stage but `export` touches them."""

from collections.abc import Iterator
from pathlib import Path

from sensicorpus.core.params import Params
from sensicorpus.core.splits import SPLITS
from sensicorpus.sources import enron, monsanto
from sensicorpus.sources.base import Job, Source, SourceFile
from sensicorpus.sources.tree_files import TreeSet, find_sets
from sensicorpus.support.downloads import Remote, starts_with
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import file_stamp

URL = "https://raw.githubusercontent.com/neerbek/taboo-core/205146a6d7531cb10907953d1b732ac80b12e062/"
NAMES = [name for split in SPLITS for name in (f"trees/{split}.txt", f"201/{split}_custom250_random.txt")]


def tree_sets(params: Params, raw: Path) -> list[TreeSet]:
    """In the user's copy of the authors' files or, without one, in the topic 201 files from their repository."""
    return find_sets(params.documents or raw, params.types)


def check(params: Params) -> list[str]:
    if params.labels:
        raise SensicorpusError("The authors' tree files carry their labels, so leave out --labels.")
    if params.documents:
        find_sets(params.documents, params.types)
    return params.types or []


def watch(params: Params) -> list[object]:
    return (
        [file_stamp(path) for path in [params.documents, *sorted(params.documents.rglob("*"))]]
        if params.documents
        else []
    )


def files(job: Job) -> Iterator[SourceFile]:
    if not job.params.documents:
        remotes = [Remote(name, [URL + name], check=starts_with(b"(", "a tree file")) for name in NAMES]
        _, failures = job.downloader().fetch_all(remotes)
        job.report_missing([failure.remote.name for failure in failures], "\n".join(map(str, failures)))
    paths = {tree_set.path for tree_set in tree_sets(job.params, job.raw)}
    for number, path in enumerate(sorted(paths)):
        yield SourceFile(f"{number}/{path.name}", path)


SOURCE = Source(
    "released",
    files,
    title="The tree files of Neerbek's thesis",
    description="The authors' released parse trees, with their own splits and every row.",
    credit="Jan Neerbek and colleagues. Enron text by ZL Technologies, Inc. (http://www.zlti.com).",
    terms="MIT for the files in the authors' repositories; see Harvard Dataverse for the others",
    labelled_by="TREC's assessors for Enron; the plaintiffs' lawyers and three annotators for Monsanto.",
    references=[*monsanto.SOURCE.references, *enron.SOURCE.references],
    benchmarked_in="thesis",
    defaults={"benchmark": {"tune_for": "accuracy"}},
    permanent_ids=True,
    public_ids=True,
    check=check,
    watch=watch,
    tree_sets=tree_sets,
)
