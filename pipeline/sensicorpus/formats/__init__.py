"""From a file's bytes to the text that a reader sees. Each module here that has a `FORMAT` reads one format."""

from functools import cache

from sensicorpus.formats.documents import Format, Sample
from sensicorpus.support.registry import discover

UNKNOWN = "unknown"


@cache
def formats() -> dict[str, Format]:
    return {format.name: format for format in discover(__name__, "FORMAT")}


def detect_format(name: str, data: bytes) -> str:
    """By the file's content, else by its ending, else as one of the general formats, such as plain text."""
    sample = Sample(name, data)
    known = formats().values()
    matches = [format for format in known if not format.is_general and format.recognises(sample)]
    matches = matches or [format for format in known if sample.head and sample.ending in format.endings]
    matches = matches or [format for format in known if format.is_general and format.recognises(sample)]
    return matches[0].name if matches else UNKNOWN
