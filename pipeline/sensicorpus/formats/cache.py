"""What files gave when they were last read, so that an unchanged file is not read twice."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath

from sensicorpus.formats.documents import MAY_PASS, Document, Drop, ExtractOptions
from sensicorpus.formats.extraction import extract
from sensicorpus.formats.shared.tesseract import tesseract_version
from sensicorpus.support.cache import Cache, open_cache
from sensicorpus.support.code import code_key


class ExtractionCache:
    def __init__(self, cache: Cache, options: ExtractOptions) -> None:
        self._cache = cache
        # Time and memory decide only whether a file fails, and failures are not kept.
        self._setting = repr((replace(options, timeout_seconds=0, memory_mb=0), options.ocr and tesseract_version()))

    def key(self, name: str, data: bytes, format: str) -> str:
        """Of a file's name, only the ending bears on its text."""
        told = format or PurePosixPath(name).suffix.lower()
        return f"{hashlib.sha256(data).hexdigest()} {told} {self._setting}"

    def get(self, key: str) -> list[Document] | None:
        if (stored := self._cache.get(key)) is None:
            return None
        documents = json.loads(zlib.decompress(stored))
        return [Document(**each | {"drops": [Drop(*drop) for drop in each["drops"]]}) for each in documents]

    def put(self, results: Iterable[tuple[str, list[Document]]]) -> None:
        self._cache.put(
            (key, zlib.compress(json.dumps(list(map(vars, documents))).encode(), 1))
            for key, documents in results
            if not any(_may_pass(drop) for document in documents for drop in document.drops)
        )


def _may_pass(drop: Drop) -> bool:
    """An error with a number is the system's, such as a full disk."""
    return drop.reason in MAY_PASS or "[Errno " in drop.detail


@contextmanager
def open_extraction_cache(options: ExtractOptions) -> Iterator[ExtractionCache]:
    with open_cache("extracted", code_key("sensicorpus.formats.extraction", __name__)) as cache:
        yield ExtractionCache(cache, options)


def extract_once(name: str, data: bytes | None, options: ExtractOptions) -> list[Document]:
    """`extract` through the cache, for one file."""
    if data is None:
        return extract(name, data, options)
    with open_extraction_cache(options) as cache:
        if (documents := cache.get(key := cache.key(name, data, ""))) is None:
            cache.put([(key, documents := extract(name, data, options))])
    return documents
