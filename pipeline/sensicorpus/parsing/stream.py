"""Parse a corpus batch by batch: only what the cache lacks, on local threads or on a Dask cluster."""

import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from sensicorpus.parsing.chunks import in_chunks
from sensicorpus.parsing.models import DESCRIPTION, GRAPH, RELEASES, Parsed, signature
from sensicorpus.parsing.store import engine_folder
from sensicorpus.support.cache import open_cache
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.workers import core_count, map_batches

if TYPE_CHECKING:
    from sensicorpus.parsing.engine import Parser

__all__ = ["Parsed", "parse_stream"]

Sentences = list[list[str]]

# Chunks are saved in order, and a worker is given four ahead. So with this many a kill costs at most 4% of a batch.
CHUNKS_FOR_A_WORKER = 100
_loading = threading.Lock()


@dataclass(frozen=True)
class _Model:
    """All that a worker needs to load the same parser."""

    name: str
    embeddings: Path | None
    identity: str


def parse_stream(
    batches: Iterable[Sentences],
    model: str,
    *,
    embeddings: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[list[Parsed]]:
    """One list of results for each batch, in order. A run that was killed goes on where it stopped."""
    identity = _identity(model)
    name = model if model == "compact" or model in RELEASES else str(Path(model).resolve())
    work = partial(_parse_chunk, _Model(name, embeddings and Path(embeddings).resolve(), identity))
    at_least = CHUNKS_FOR_A_WORKER * (workers or core_count())
    sent: deque[tuple[Sentences, list[Parsed | None], list[int]]] = deque()

    def chunks() -> Iterator[Sentences]:
        for batch in batches:
            results = [_recalled(cache.get(json.dumps(tokens))) for tokens in batch]
            missing = [at for at, result in enumerate(results) if result is None]
            # A batch with nothing to parse sends an empty chunk, which keeps its turn and bounds the reading ahead.
            for places in in_chunks(batch, missing, at_least) or [[]]:
                sent.append((batch, results, places))
                yield [batch[at] for at in places]

    with (
        open_cache("trees", identity) as cache,
        closing(map_batches(work, chunks(), workers, scheduler, threads=True)) as done,
    ):
        for chunk in done:
            batch, results, places = sent.popleft()
            fresh = dict(zip(places, chunk, strict=True))
            cache.put((json.dumps(batch[at]), parsed.tree or parsed.reason) for at, parsed in fresh.items())
            for at, parsed in fresh.items():
                results[at] = parsed
            if all(results):
                yield [parsed for parsed in results if parsed]


def _recalled(entry: str | None) -> Parsed | None:
    """The cache holds a sentence's tree, or else the reason why it has none."""
    if entry is None:
        return None
    return Parsed(entry, cached=True) if entry.startswith("(") else Parsed("", entry, cached=True)


def _identity(model: str) -> str:
    """Whatever decides a sentence's tree."""
    folder = engine_folder(model)
    description = json.loads((folder / DESCRIPTION).read_bytes())
    precision = f"{description['precision']}-{description.get('int8_up_to', 0)}"
    runtime = "onnxruntime" if (folder / GRAPH).exists() else "numba"
    return f"{signature(model)}-{precision}-{runtime}{version(runtime)}"


def _parse_chunk(model: _Model, sentences: Sentences) -> list[Parsed]:
    if not sentences:
        return []
    with _loading:
        parser = _load(model)
    return parser.parse_chunk(sentences)


@lru_cache(1)
def _load(model: _Model) -> "Parser":
    from sensicorpus.parsing.engine import Parser  # a run that finds every tree in the cache is spared the import

    if (found := _identity(model.name)) != model.identity:
        raise SensicorpusError(
            f"A worker has the parser {found}, not {model.identity}. Install the same versions on all."
        )
    return Parser.load(model.name, model.embeddings)
