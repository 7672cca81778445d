"""From a file's bytes to its documents: itself, its attachments, or the messages of a mailbox."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sensicorpus.formats import UNKNOWN, detect_format, formats
from sensicorpus.formats.characters import tidy
from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Member, Reading, Unreadable
from sensicorpus.support.isolation import Failure, run_limited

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
        return [Document(drops=[Drop(None, "unreadable")])]
    return list(_documents(Member(name, data), options, suffix="", family=""))


def extract_each(options: ExtractOptions, files: list[tuple[str, bytes | None]]) -> list[list[Document]]:
    return [extract(name, data, options) for name, data in files]


def _documents(file: Member, options: ExtractOptions, suffix: str, family: str) -> Iterator[Document]:
    # Each member is read under its own limits, so that a bad attachment costs nothing but itself.
    format = detect_format(f"{file.name or 'file'}{file.ending}", file.data)
    reading = _read_within_limits(format, file.data, options, depth=suffix.count(".") + suffix.count("#"))
    is_mailbox = bool(reading.members) and formats()[format].is_mailbox
    if not is_mailbox:
        name, sha256 = tidy(file.name) if suffix else "", hashlib.sha256(file.data).hexdigest()
        yield replace(reading.document, suffix=suffix, family_suffix=family, format=format, name=name, sha256=sha256)
    for number, member in enumerate(reading.members, 1):
        member_suffix = f"{suffix}{'#' if is_mailbox else '.'}{number}"
        starts_family = is_mailbox and not suffix
        yield from _documents(member, options, member_suffix, member_suffix if starts_family else family)


def _read_within_limits(format: str, data: bytes, options: ExtractOptions, depth: int) -> Reading:
    if len(data) > options.max_file_mb * 2**20:
        return _unread("file_too_large")
    if depth > _DEEPEST_NESTING:
        return _unread("nested_too_deep")
    if not data or format == UNKNOWN:
        return _unread("unsupported_format" if data else "empty")
    try:
        return run_limited(_read, (format, data, options), options.timeout_seconds, options.memory_mb)
    except Failure as failure:
        return _unread(failure.reason, failure.detail)


def _read(format: str, data: bytes, options: ExtractOptions) -> Reading:
    try:
        reading = formats()[format].read(data, options)
    except Unreadable as problem:
        return _unread(problem.reason, problem.detail)
    document = reading.document
    document.title = " ".join(tidy(document.title).split())
    if not document.text.strip() and not document.drops:
        document.drops.append(Drop(None, "empty"))
    return reading


def _unread(reason: str, detail: str = "") -> Reading:
    return Reading(Document(drops=[Drop(None, reason, detail)]))
