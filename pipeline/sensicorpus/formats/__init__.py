"""From a file's bytes to the text that a reader sees. Each module here that has a `FORMAT` reads one format."""

from functools import cache

from sensicorpus.formats.documents import Document, Drop, ExtractOptions, Format, Member, Reading, Sample, Unreadable
from sensicorpus.formats.shared.characters import tidy
from sensicorpus.support.registry import discover

UNKNOWN = "unknown"


@cache
def formats() -> dict[str, Format]:
    return {format.name: format for format in discover(__name__, "FORMAT")}


def detect_format(file: Member) -> str:
    """By the file's content, else by its ending, else as one of the general formats, such as plain text."""
    if file.format:
        return file.format
    sample = Sample(f"{file.name or 'file'}{file.ending}", file.data)
    known = formats().values()
    matches = [format for format in known if not format.is_general and format.recognises(sample)]
    matches = matches or [format for format in known if sample.head and sample.ending in format.endings]
    matches = matches or [format for format in known if format.is_general and format.recognises(sample)]
    return matches[0].name if matches else UNKNOWN


def read_part(file: Member, options: ExtractOptions) -> Reading:
    """Read one file in this process, with no limits of time or memory, and leave the files inside it unread."""
    format = detect_format(file)
    try:
        if not file.data or format not in formats():
            raise Unreadable("unsupported_format" if file.data else "empty")
        reading = formats()[format].read(file.data, options)
    except Unreadable as problem:
        reading = Reading(Document(drops=[Drop(None, problem.reason, problem.detail)]))
    document = reading.document
    document.format, document.title = format, " ".join(tidy(document.title).split())
    is_container = reading.holds != "attachments" and reading.members
    if not (document.text.strip() or document.drops or is_container):
        document.drops.append(Drop(None, "empty"))
    return reading
