"""Parse a corpus batch by batch, and keep the trees in the cache."""

import json
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from sensicorpus.nn.stream import Sentences, cached_answers
from sensicorpus.parsing.engine import Engine
from sensicorpus.parsing.models import DESCRIPTION, RELEASES, Parsed, signature
from sensicorpus.parsing.parser import Parser
from sensicorpus.parsing.store import engine_folder
from sensicorpus.support.cache import open_cache
from sensicorpus.support.code import code_key
from sensicorpus.support.errors import SensicorpusError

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
    with open_cache("trees", identity) as cache:
        for answers in cached_answers(work, batches, cache, workers, scheduler):
            yield [
                Parsed(value, "", cached) if value.startswith("(") else Parsed("", value, cached)
                for value, cached in answers
            ]


def _identity(model: str) -> str:
    """Whatever decides a sentence's tree."""
    description = json.loads((engine_folder(model) / DESCRIPTION).read_bytes())
    precision = f"{description['precision']}-{description.get('int8_up_to', 0)}"
    return f"{signature(model)}-{precision}-{code_key(Engine.__module__)}"


def _parse_chunk(model: _Model, sentences: Sentences) -> list[str]:
    """Each sentence's tree, or else the reason why it has none."""
    if not sentences:
        return []
    with _loading:
        parser = _load(model)
    return [parsed.tree or parsed.reason for parsed in parser.parse_chunk(sentences)]


@lru_cache(1)
def _load(model: _Model) -> Parser:
    if (found := _identity(model.name)) != model.identity:
        raise SensicorpusError(
            f"A worker has the parser {found}, not {model.identity}. Install the same versions on all."
        )
    return Parser.load(model.name, model.embeddings)
