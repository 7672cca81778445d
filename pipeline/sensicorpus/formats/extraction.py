"""From a file's bytes to its documents: itself, its attachments, a mailbox's messages or an archive's files."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sensicorpus.formats import UNKNOWN, detect_format, read_part
from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Member, Reading
from sensicorpus.formats.shared.characters import tidy
from sensicorpus.support.isolation import Failure, run_limited

__all__ = ["Document", "ExtractOptions", "extract", "read_file"]

_DEEPEST_NESTING = 10
# Enough of a file to show its signature.
SAMPLE_BYTES = 32768


def read_file(path: Path, options: ExtractOptions) -> bytes | None:
    """Enough of a file to tell whether it is too large, or None if it is not a regular file that can be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, options.most_bytes) + 1)
    except OSError:
        return None


def extract(name: str, data: bytes | None, options: ExtractOptions, format: str = "") -> list[Document]:
    """At least one document. One that can't be read has no text, and a drop that says why.

    The format is detected unless it is given.
    """
    if data is None:
        return [Document(drops=[Drop(None, "unreadable", "The file could not be opened.")])]
    return list(_Unpacking(options).documents(Member(name, data, format=format), "", "", is_attached=False, depth=0))


class _Unpacking:
    """One file, and all that is inside it."""

    def __init__(self, options: ExtractOptions) -> None:
        self.options = options
        # Archives may lie within mail within archives, so the limit is on all of them together.
        self.room = options.most_expanded_bytes

    def documents(self, file: Member, suffix: str, family: str, is_attached: bool, depth: int) -> Iterator[Document]:
        reading = self._read(file, depth)
        document, holds = reading.document, reading.holds if reading.members else "attachments"
        if holds == "files" and is_attached:  # It keeps its place among the attachments.
            document.drops.append(Drop(None, "no_text", "An archive. Its files follow."))
        if document.drops or holds == "attachments":
            name = tidy(file.name.rpartition("/")[2]) if depth else ""
            sha256 = hashlib.sha256(file.data).hexdigest()
            yield replace(document, suffix=suffix, family_suffix=family, name=name, sha256=sha256)
        is_attached |= holds == "attachments"
        for number, member in enumerate(reading.members, 1):
            own = (
                suffix
                + {"attachments": f".{number}", "messages": f"#{number}", "files": f"/{tidy(member.name)}"}[holds]
            )
            yield from self.documents(member, own, family if is_attached else own, is_attached, depth + 1)

    def _read(self, file: Member, depth: int) -> Reading:
        if file.drops:
            return Reading(Document(drops=list(file.drops)))
        if len(file.data) > self.options.most_bytes:
            return self._unread(file._replace(data=file.data[:SAMPLE_BYTES]), "file_too_large")
        if depth > _DEEPEST_NESTING:
            return self._unread(file, "nested_too_deep")
        try:
            # Each member is read under its own limits, so that a bad attachment costs nothing but itself.
            reading = run_limited(read_part, (file, self.options), self.options.timeout_seconds, self.options.memory_mb)
        except Failure as failure:
            return self._unread(file, failure.reason, failure.detail)
        if reading.holds == "files":
            self.room -= sum(len(member.data) for member in reading.members)
            if self.room < 0:
                return self._unread(file, "expands_too_far")
        return reading

    def _unread(self, file: Member, reason: str, detail: str = "") -> Reading:
        format = UNKNOWN
        with suppress(Failure):
            format = run_limited(detect_format, (file,), self.options.timeout_seconds, self.options.memory_mb)
        return Reading(Document(format=format, drops=[Drop(None, reason, detail)]))
