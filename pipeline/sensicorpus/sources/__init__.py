"""Where documents and their labels come from. Each module here that has a `SOURCE` is one."""

from sensicorpus.sources.base import Source
from sensicorpus.support.registry import discover

SOURCES: dict[str, Source] = {source.name: source for source in discover(__name__, "SOURCE")}
