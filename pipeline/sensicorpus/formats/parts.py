"""A file on disk in parts that can be held in memory: itself or, for a large mailbox, each of its messages."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sensicorpus.formats import detect_format, formats
from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Member, Messages
from sensicorpus.formats.extraction import SAMPLE_BYTES, extract, read_file
from sensicorpus.support.files import file_stamp
from sensicorpus.support.isolation import Failure, run_limited


class Part(NamedTuple):
    name: str
    data: bytes | None
    format: str = ""
    # A message's place in its mailbox, and why it could not be taken out.
    suffix: str = ""
    drops: tuple[Drop, ...] = ()

    def extract(self, options: ExtractOptions) -> list[Document]:
        """As if the part were a file of its own, so that the cache knows a message wherever it stands."""
        return [Document(drops=list(self.drops))] if self.drops else extract(self.name, self.data, options, self.format)


def placed(documents: list[Document], suffix: str) -> list[Document]:
    """A part's documents, under the names that they have within its file."""
    return [replace(each, suffix=suffix + each.suffix, family_suffix=suffix + each.family_suffix) for each in documents]


def extract_each(options: ExtractOptions, parts: list[Part]) -> list[list[Document]]:
    return [part.extract(options) for part in parts]


def parts_of(path: Path, name: str, options: ExtractOptions, format: str = "") -> Iterator[Part]:
    whole = Part(name, read_file(path, options), format)
    if whole.data is None or len(whole.data) <= options.most_bytes:
        return iter([whole])
    # Opening a mailbox reads through it, and any call may have to open it again after a crash.
    limits = options.timeout_seconds * path.stat().st_size / options.most_bytes, options.memory_mb
    try:
        found = run_limited(detect_format, (Member(name, whole.data[:SAMPLE_BYTES], format=format),), *limits)
        mailbox = path.resolve(), found, file_stamp(path)
        count = run_limited(_count, mailbox, *limits)
    except Failure as failure:
        return iter([Part(name, None, drops=(Drop(None, failure.reason, failure.detail),))])
    return (_taken_out(mailbox, index, limits) for index in range(count)) if count else iter([whole])


def _taken_out(mailbox: tuple[Path, str, object], index: int, limits: tuple[float, int]) -> Part:
    try:
        message = run_limited(_message, (*mailbox, index), *limits)
    except Failure as failure:
        message = Member("", b"", drops=(Drop(None, failure.reason, failure.detail),))
    data = None if message.drops else message.data
    return Part(f"message{message.ending}", data, suffix=f"#{index + 1}", drops=message.drops)


@lru_cache(1)
def _opened(path: Path, format: str, _stamp: object) -> Messages:
    """In the child process, which keeps it open from one call to the next."""
    open_mailbox = formats()[format].open_mailbox if format in formats() else None
    return open_mailbox(path) if open_mailbox else []


def _count(path: Path, format: str, stamp: object) -> int:
    return len(_opened(path, format, stamp))


def _message(path: Path, format: str, stamp: object, index: int) -> Member:
    return _opened(path, format, stamp)[index]()
