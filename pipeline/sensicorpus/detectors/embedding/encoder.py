"""all-MiniLM-L6-v2 as a sentence encoder."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import numpy as np

from sensicorpus.nn.bert import HUGGING_FACE, Bert, Embeddings
from sensicorpus.nn.chunks import CHUNK_TOKENS
from sensicorpus.nn.hub import minilm_tokenizer, minilm_weights
from sensicorpus.nn.identity import code_digest
from sensicorpus.nn.layers import Layers
from sensicorpus.support.cache import open_cache
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import batched, map_batches

WIDTH = 384
MOST_PIECES = 128  # the length that the model was trained on
PRECISION = "int8"


class Encoder:
    def __init__(self, folder: Path | None) -> None:
        self._tokenizer, weights = minilm_tokenizer(folder), minilm_weights(folder)
        self._bert = Bert(Layers(weights, PRECISION), Embeddings.of(weights), HUGGING_FACE)
        self._start, self._end = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        self._cache = f"minilm-{code_digest(Path(__file__))}"
        self._recent: dict[str, bytes] = {}

    def pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def vectors(self, sentences: Sequence[str], remember: bool = False) -> np.ndarray:
        """A unit vector for each sentence. Only with `remember` is anything about them written to disk."""
        with open_cache("vectors", self._cache) as stored:
            known = {sentence: self._recent.get(sentence) or stored.get(sentence) for sentence in sentences}
            chunks = list(batched((sentence for sentence, vector in known.items() if vector is None), 16))
            results: Iterable[list[bytes]] = map_batches(self._encode, chunks, threads=True)
            if remember:
                results = counted(results, label="encode", unit="sentences", total=sum(map(len, chunks)))
            for chunk, vectors in zip(chunks, results, strict=True):
                known.update(zip(chunk, vectors, strict=True))
                stored.put(zip(chunk, vectors, strict=True) if remember else ())
        self._recent = known  # the next call is often for another type, with the same sentences
        packed = b"".join(known[sentence] for sentence in sentences)
        return np.frombuffer(packed, np.float16).reshape(-1, WIDTH).astype(np.float32)

    def _encode(self, sentences: list[str]) -> list[bytes]:
        """A long sentence is read in windows."""
        windows = [list(batched(self.pieces(sentence), MOST_PIECES - 2)) or [[]] for sentence in sentences]
        sums = []
        for some in batched(chain.from_iterable(windows), 2 * CHUNK_TOKENS, len):
            ids = np.array([id for window in some for id in (self._start, *window, self._end)])
            bounds = np.array([0, *accumulate(len(window) + 2 for window in some)])
            sums.append(np.add.reduceat(self._bert(ids, bounds), bounds[:-1]))
        totals = np.add.reduceat(np.concatenate(sums), [0, *accumulate(map(len, windows[:-1]))])
        return [(total / np.linalg.norm(total)).astype(np.float16).tobytes() for total in totals]


@cache
def encoder(folder: Path | None = None) -> Encoder:
    return Encoder(folder)
