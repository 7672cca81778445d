"""From a file's bytes to its documents: itself, its attachments, or the messages of a mailbox."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sensicorpus.formats import detect_format, read
from sensicorpus.formats.documents import Document, ExtractOptions, Reading, Unreadable
from sensicorpus.support.isolation import run_limited

__all__ = ["Document", "ExtractOptions", "extract", "extract_each", "read_file"]

_DEEPEST_NESTING = 10


def read_file(path: Path, options: ExtractOptions) -> bytes | None:
    """Enough of a file to tell whether it is too large, or None if it is not a regular file that can be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, int(options.max_file_mb * 2**20)) + 1)
    except OSError:
        return None


def extract(name: str, data: bytes | None, options: ExtractOptions) -> list[Document]:
    """At least one document. One that can't be read has no text, and a drop that says why."""
    if data is None:
        return [Document(drops=[(None, "unreadable")])]
    return list(_documents(name, data, options, suffix="", family=""))


def extract_each(options: ExtractOptions, files: list[tuple[str, bytes | None]]) -> list[list[Document]]:
    return [extract(name, data, options) for name, data in files]


def _documents(name: str, data: bytes, options: ExtractOptions, suffix: str, family: str) -> Iterator[Document]:
    # Each member is read under its own limits, so that a bad attachment costs nothing but itself.
    reading = _read_within_limits(name, data, options, depth=suffix.count(".") + suffix.count("#"))
    is_mailbox = reading.document.format == "mbox" and bool(reading.members)
    if not is_mailbox:
        yield replace(reading.document, suffix=suffix, family_suffix=family)
    for number, (member_name, member) in enumerate(reading.members, 1):
        member_suffix = f"{suffix}{'#' if is_mailbox else '.'}{number}"
        starts_family = is_mailbox and not suffix
        yield from _documents(member_name, member, options, member_suffix, member_suffix if starts_family else family)


def _read_within_limits(name: str, data: bytes, options: ExtractOptions, depth: int) -> Reading:
    kind = detect_format(name, data)
    try:
        if len(data) > options.max_file_mb * 2**20:
            raise Unreadable("file_too_large")
        if depth > _DEEPEST_NESTING:
            raise Unreadable("nested_too_deep")
        return run_limited(read, (kind, data, options), options.timeout_seconds, options.memory_mb)
    except Unreadable as problem:
        return Reading(Document(format=kind, drops=[(None, str(problem))]))
