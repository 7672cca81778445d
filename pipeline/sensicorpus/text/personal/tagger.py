"""A small BERT that says how likely each word is to belong to a person's name or to an address."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensicorpus.nn.batch import end_to_end
from sensicorpus.nn.bert import Bert
from sensicorpus.nn.chunks import CHUNK_TOKENS
from sensicorpus.nn.hub import minilm_embeddings, minilm_tokenizer
from sensicorpus.nn.layers import Layers
from sensicorpus.nn.stream import Sentences, cached_answers
from sensicorpus.nn.subwords import ShapedSubwords
from sensicorpus.nn.weights import load_weights
from sensicorpus.support.cache import open_cache
from sensicorpus.support.code import code_key
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.workers import batched, map_batches
from sensicorpus.text.personal.words import WORD

WEIGHTS = Path(__file__).with_name("name_model") / "weights.safetensors"
WINDOW = 120  # words of a long sentence that are read at once. Each is at most four subwords
LEAST_CHANCE = 0.003  # a word that is less likely of both kinds is left out
CHUNKS_FOR_A_WORKER = 2
REMEMBERED = 100_000  # sentences
_loading = threading.Lock()


class Guess(NamedTuple):
    start: int
    end: int
    person: float
    address: float


Tag = Callable[[Sequence[str]], list[list[Guess]]]  # the guesses in each of some sentences


class Tagger:
    def __init__(self, embeddings: Path | None = None) -> None:
        layers = Layers(load_weights(WEIGHTS), "int8")
        self._subwords = ShapedSubwords(minilm_tokenizer(embeddings))
        self._bert = Bert(layers, minilm_embeddings(embeddings))
        self._kinds = layers.precise_linear(*layers.parameters("kinds"))

    def __call__(self, texts: Sequence[str]) -> list[list[Guess]]:
        """The sentences share the products, but none changes another's guesses."""
        guesses: list[list[Guess]] = [[] for _ in texts]
        windows = ((at, words) for at, text in enumerate(texts) for words in batched(WORD.finditer(text), WINDOW))
        for some in batched(windows, 2 * CHUNK_TOKENS, lambda window: len(window[1])):
            chances = self._chances([[word[0] for word in words] for _, words in some])
            words = [(at, word) for at, own in some for word in own]
            likely = np.flatnonzero(chances.max(1) >= LEAST_CHANCE)
            for row, (person, address) in zip(likely.tolist(), chances[likely].round(3).tolist(), strict=True):
                at, word = words[row]
                guesses[at].append(Guess(*word.span(), person, address))
        return guesses

    def _chances(self, sentences: Sentences) -> np.ndarray:
        inputs = list(map(self._subwords, sentences))
        (ids, bounds), (shapes, _) = end_to_end(inputs, "ids"), end_to_end(inputs, "shapes")
        firsts = np.concatenate([own["after"][:-1] + start for own, start in zip(inputs, bounds, strict=False)])
        logits = self._kinds(self._bert(ids, bounds, shapes)[firsts])
        return 0.5 + 0.5 * np.tanh(logits.astype(float) / 2)


def tagger(embeddings: Path | None = None) -> Tagger:
    with _loading:
        return _loaded(embeddings)


_loaded = lru_cache(1)(Tagger)


def tag_in_memory(embeddings: Path | None = None, workers: int | None = None) -> Tag:
    """On local threads. Nothing about the sentences is written to disk."""

    def tag(texts: Sequence[str]) -> list[list[Guess]]:
        chunks = batched(texts, CHUNK_TOKENS, lambda text: text.count(" ") + 2)
        return list(chain.from_iterable(map_batches(tagger(embeddings), chunks, workers, threads=True)))

    return _remembering(tag)


@contextmanager
def tag_with_cache(embeddings: Path | None, workers: int | None = None, scheduler: str | None = None) -> Iterator[Tag]:
    """On local threads or on a Dask cluster. The cache holds offsets and chances under hashes, and no text."""
    identity = _identity()
    work = partial(_tag_chunk, embeddings and embeddings.resolve(), identity)
    with open_cache("names", identity) as cache:

        def tag(texts: Sequence[str]) -> list[list[Guess]]:
            sentences = [text.split(" ") for text in texts]
            (answers,) = cached_answers(work, [sentences], cache, workers, scheduler, CHUNKS_FOR_A_WORKER)
            return [list(map(Guess._make, json.loads(answer.value))) for answer in answers]

        yield _remembering(tag)


def _tag_chunk(embeddings: Path | None, identity: str, sentences: Sentences) -> list[str]:
    if not sentences:
        return []
    if _identity() != identity:
        raise SensicorpusError("A worker has another name tagger. Install the same versions on all.")
    return list(map(json.dumps, tagger(embeddings)(list(map(" ".join, sentences)))))


@lru_cache(1)
def _identity() -> str:
    return code_key(__name__)


def _remembering(tag: Tag) -> Tag:
    """Mail quotes and forwards most of its sentences."""
    known: dict[str, list[Guess]] = {}

    def remembering(texts: Sequence[str]) -> list[list[Guess]]:
        found = {text: known.get(text) for text in texts}
        new = [text for text, guesses in found.items() if guesses is None]
        fresh = dict(zip(new, tag(new) if new else (), strict=True))
        if len(known) > REMEMBERED:
            known.clear()
        known.update(fresh)
        return [found[text] or fresh.get(text, []) for text in texts]

    return remembering
