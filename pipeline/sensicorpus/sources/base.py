"""What a source is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensicorpus.core.params import Params
from sensicorpus.support.errors import SensicorpusError

if TYPE_CHECKING:
    from sensicorpus.support.downloads import Downloader


@dataclass(frozen=True)
class SourceFile:
    doc_id: str
    path: Path | None = None
    content: bytes | None = None  # in place of a path, for a member of an archive
    labels: dict[str, int] = field(default_factory=dict)  # only the types that were judged
    metadata: dict[str, str] = field(default_factory=dict)
    format: str = ""  # where it is known, and should not be told from the content


@dataclass
class Job:
    """One run of a source."""

    params: Params
    raw: Path
    missing: list[str] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)

    def downloader(self) -> Downloader:
        from sensicorpus.support.downloads import Downloader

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
class Source:
    files: Callable[[Job], Iterator[SourceFile]]
    title: str = ""
    description: str = ""
    credit: str = ""
    terms: str = "Not stated"  # of the documents themselves
    licence: str = ""  # a release's, unless params give one
    labelled_by: str = ""
    definitions: dict[str, str] = field(default_factory=dict)
    republish: bool = True
    documents: Path | None = None  # for sources whose documents and labels file are not named in params
    labels: Path | None = None
