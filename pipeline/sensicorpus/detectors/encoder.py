"""all-MiniLM-L6-v2 as a sentence encoder, in int8 on ONNX Runtime."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from filelock import FileLock

from sensicorpus.nn.hub import minilm_embeddings, minilm_file, minilm_tokenizer
from sensicorpus.parsing.runtime import open_session
from sensicorpus.support.cache import open_cache
from sensicorpus.support.files import atomic, cache_folder
from sensicorpus.support.progress import counted
from sensicorpus.support.workers import batched, map_batches

NAME = "minilm-int8-v1"  # change it with anything that changes a vector
WIDTH = 384
MOST_PIECES = 128  # the length that the model was trained on


class Encoder:
    def __init__(self, folder: Path | None) -> None:
        self._tokenizer = minilm_tokenizer(folder)
        self._words, self._positions = minilm_embeddings(folder)
        self._frame = [self._tokenizer.token_to_id(marker) for marker in ("[CLS]", "[SEP]")]
        self._recent: dict[str, bytes] = {}
        graph = cache_folder("encoders") / f"{NAME}.onnx"
        with FileLock(f"{graph}.lock"):
            if not graph.exists():
                _write_graph(graph, folder)
        self._session = open_session(graph)

    def pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def vectors(self, sentences: Sequence[str], remember: bool = False) -> np.ndarray:
        """A unit vector for each sentence. Only with `remember` is anything about them written to disk."""
        with open_cache("vectors", NAME) as stored:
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
        """One sentence a call, so that its int8 scales are its own. A long one is read in windows."""
        vectors = []
        for sentence in sentences:
            total = np.zeros(WIDTH, np.float32)
            for window in list(batched(self.pieces(sentence), MOST_PIECES - 2)) or [[]]:
                framed = list(chain(self._frame[:1], window, self._frame[1:]))
                embedded = self._words[framed] + self._positions[: len(framed)]
                total += self._session.run(None, {"embedded": embedded})[0][0].sum(axis=0)
            vectors.append((total / np.linalg.norm(total)).astype(np.float16).tobytes())
        return vectors


@cache
def encoder(folder: Path | None = None) -> Encoder:
    return Encoder(folder)


def _write_graph(path: Path, folder: Path | None) -> None:
    from safetensors.numpy import load_file

    from sensicorpus.detectors.encoder_graph import write_graph

    with atomic(path) as draft:
        write_graph(draft, load_file(minilm_file("model.safetensors", folder)))
