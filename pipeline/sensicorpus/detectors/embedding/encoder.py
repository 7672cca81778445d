"""all-MiniLM-L6-v2 as a sentence encoder."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, islice
from pathlib import Path

import numpy as np

from sensicorpus.nn.bert import HUGGING_FACE, Bert, Embeddings
from sensicorpus.nn.calibration import calibrated, plain_sentences
from sensicorpus.nn.chunks import CHUNK_TOKENS
from sensicorpus.nn.hub import minilm_tokenizer, minilm_weights
from sensicorpus.nn.layers import Layers
from sensicorpus.support.cache import open_cache
from sensicorpus.support.code import code_key
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import batched, map_batches

WIDTH = 384
MOST_PIECES = 128  # the length that the model was trained on
SENTENCES_AT_ONCE = 24
CALIBRATED_ON = 30  # sentences
REMEMBERED = 60_000  # sentences in memory, since mail quotes and forwards most of its sentences


class Encoder:
    def __init__(self, folder: Path | None) -> None:
        self._tokenizer, weights = minilm_tokenizer(folder), minilm_weights(folder)
        self._start, self._end = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        self.pieces = lru_cache(REMEMBERED)(self._pieces)
        bert = partial(Bert, embeddings=Embeddings.of(weights), naming=HUGGING_FACE)
        sample = self._end_to_end(list(map(self.pieces, plain_sentences()[:CALIBRATED_ON])))
        self._bert = bert(Layers(calibrated(weights, lambda layers: bert(layers)(*sample)), "int8"))
        self._cache = f"minilm-{code_key(__name__)}"
        self._recent: dict[str, bytes] = {}

    def _pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def vectors(self, sentences: Sequence[str], remember: bool = False) -> np.ndarray:
        """A unit vector for each sentence. Only with `remember` is anything about them written to disk."""
        with open_cache("vectors", self._cache) as stored:
            known = {sentence: self._recent.get(sentence) or stored.get(sentence) for sentence in sentences}
            chunks = list(
                batched((sentence for sentence, vector in known.items() if vector is None), SENTENCES_AT_ONCE)
            )
            results: Iterable[list[bytes]] = map_batches(self._encode, chunks, threads=True)
            if remember:
                results = counted(results, label="encode", unit="sentences", total=sum(map(len, chunks)))
            for chunk, vectors in zip(chunks, results, strict=True):
                known.update(zip(chunk, vectors, strict=True))
                stored.put(zip(chunk, vectors, strict=True) if remember else ())
        if len(self._recent) > REMEMBERED:
            self._recent = {}
        self._recent.update(islice(known.items(), REMEMBERED))
        packed = b"".join(known[sentence] for sentence in sentences)
        return np.frombuffer(packed, np.float16).reshape(-1, WIDTH).astype(np.float32)

    def _encode(self, sentences: list[str]) -> list[bytes]:
        """A long sentence is read in windows."""
        windows = [list(batched(self.pieces(sentence), MOST_PIECES - 2)) or [[]] for sentence in sentences]
        sums = []
        for some in batched(chain.from_iterable(windows), 2 * CHUNK_TOKENS, len):
            ids, bounds = self._end_to_end(some)
            sums.append(np.add.reduceat(self._bert(ids, bounds), bounds[:-1]))
        totals = np.add.reduceat(np.concatenate(sums), [0, *accumulate(map(len, windows[:-1]))])
        return [(total / np.linalg.norm(total)).astype(np.float16).tobytes() for total in totals]

    def _end_to_end(self, windows: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
        ids = [piece for window in windows for piece in (self._start, *window, self._end)]
        return np.array(ids), np.array([0, *accumulate(len(window) + 2 for window in windows)])


@cache
def encoder(folder: Path | None = None) -> Encoder:
    return Encoder(folder)
