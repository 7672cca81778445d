"""What a source is given, and what it gives back."""

import errno
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sensicorpus.core.params import Params
from sensicorpus.labelling.marks import Mark
from sensicorpus.support.code import digest
from sensicorpus.support.downloads import Downloader
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.files import atomic

DERIVED = "derived"  # within a corpus's raw folder


@dataclass(frozen=True)
class SourceFile:
    doc_id: str
    path: Path | None = None
    content: bytes | None = None  # in place of a path, for a member of an archive
    labels: dict[str, int] = field(default_factory=dict)  # only the types that were judged
    metadata: dict[str, str] = field(default_factory=dict)
    format: str = ""  # where it is known, and should not be told from the content
    name: str = ""  # the file's, where the id is not
    split: str = ""  # where the source has splits of its own
    marks: list[Mark] = field(default_factory=list)  # with offsets into the file's own text


@dataclass
class Job:
    """One run of a source."""

    params: Any  # of the class that the source names
    raw: Path
    missing: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    derived_files: set[Path] = field(default_factory=set)

    def derived(self, made_from: list[object], ending: str, write: Callable[[Path], None]) -> Path | None:
        """A file that is made from the user's once, and kept. None if what it is made from is damaged."""
        path = self.raw / DERIVED / f"{digest(made_from)[:32]}{ending}"
        try:
            if not path.exists():
                with atomic(path) as draft:
                    write(draft)
        except Exception as error:  # a damaged file raises almost any class
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                raise
            return None
        self.derived_files.add(path)
        return path

    def downloader(self) -> Downloader:
        return Downloader(self.raw, self.params.download.mirror, self.params.download.sha256)

    def report_missing(self, doc_ids: list[str], details: str) -> None:
        """Stop, unless the user chose to build without some documents."""
        if doc_ids and not self.params.download.allow_missing:
            raise SensicorpusError(
                f"{details}\n{len(doc_ids):,} documents are missing. Supply them, set download.mirror to a URL or "
                "folder that has them, or set download.allow_missing: true to build without them."
            )
        self.missing += doc_ids


@dataclass(frozen=True)
class ThesisFigures:
    """What Neerbek's thesis (2020) reports on a corpus, to stand beside ours."""

    # By type: the rows in train, dev and test, then the sensitive rows in all.
    silver: dict[str, tuple[int, int, int, int]] = field(default_factory=dict)
    golden: dict[str, tuple[int, int, int, int]] = field(default_factory=dict)
    # By unit, the sentences in each of the report's bins.
    lengths: dict[str, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Source:
    name: str
    files: Callable[[Job], Iterator[SourceFile]]

    # What a release says of itself, unless params say otherwise.
    title: str = ""
    description: str = ""
    credit: str = ""
    terms: str = "Not stated"  # of the documents themselves
    licence: str = ""
    labelled_by: str = ""
    definitions: dict[str, str] = field(default_factory=dict)
    references: list[dict[str, Any]] = field(default_factory=list)  # each made by `paper`
    republish: bool = True
    thesis: ThesisFigures = ThesisFigures()
    benchmarked_in: str = ""  # the paper whose detectors' figures stand beside ours: "thesis" or "incidents"

    params: type[Params] = Params  # a subclass adds params of the source's own
    defaults: dict[str, Any] = field(default_factory=dict)  # as in params.yaml
    permanent_ids: bool = False  # an id always names the same document, so none needs following
    public_ids: bool = False  # its ids are known to all, so a release keeps them
    # What the collection's makers added to its documents: the words that open each paragraph, and its drop reason.
    notices: dict[str, str] = field(default_factory=dict)
    mend_id: Callable[[str], str | None] = str  # an id as others spell it, in our spelling

    # For a source that reads the user's files.
    takes: Callable[[Path], bool] = lambda path: False  # whether `add --documents PATH` means this source
    check: Callable[[Any], list[str]] | None = None  # refuses what cannot be built, and gives the types
    watch: Callable[[Any], Iterable[object]] = lambda params: ()  # changes when `files` would
    labels: Path | None = None  # a labels file that ships with the source

    # For a source of finished trees, with their labels and splits. No stage but `export` touches them.
    tree_sets: Callable[[Params, Path], list[Any]] | None = None

    @property
    def imported(self) -> bool:
        return self.tree_sets is not None


def paper(title: str, year: int, *authors: str) -> dict[str, Any]:
    """A work to cite, in the Citation File Format."""
    people = [dict(zip(("given-names", "family-names"), name.rsplit(" ", 1), strict=True)) for name in authors]
    return {"type": "conference-paper", "title": title, "authors": people, "year": year}
