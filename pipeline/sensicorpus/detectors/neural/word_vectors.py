"""Fixed word vectors for the networks: from a GloVe file, or from MiniLM's word pieces."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sensicorpus.nn.hub import minilm_embeddings, minilm_tokenizer
from sensicorpus.support.errors import SensicorpusError

SIZE = 100  # as in the thesis
COMMONEST_GLOVE_WORDS = 50_000  # kept besides the corpus's own, for text that is scanned later


def prepare(words: set[str], glove: Path | None, folder: Path | None) -> dict[str, Any]:
    """What a saved detector needs to give any word its vector."""
    if glove:
        found = _read_glove(glove, words)
        return {"glove_words": list(found), "glove": np.stack(list(found.values()))}
    pieces = _minilm(folder)[1]
    centred = pieces - pieces.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(pieces))
    return {"projection": (axes[:, -SIZE:] / np.sqrt(variances[-SIZE:].mean()) * 0.5).astype(np.float32)}


def look_up(words: Sequence[str], state: dict[str, Any], folder: Path | None) -> np.ndarray:
    if "glove" in state:
        rows = {word: row for row, word in enumerate(state["glove_words"])}
        return np.vstack([state["glove"], np.zeros_like(state["glove"][:1])])[[rows.get(word, -1) for word in words]]
    tokenizer, pieces = _minilm(folder)
    ids = [found.ids or [0] for found in tokenizer.encode_batch_fast(list(words), add_special_tokens=False)]
    means = np.stack([pieces[word].mean(axis=0) for word in ids])
    return (means - pieces.mean(axis=0)) @ state["projection"]


@cache
def _minilm(folder: Path | None) -> tuple[Any, np.ndarray]:
    return minilm_tokenizer(folder), minilm_embeddings(folder).words


def _read_glove(path: Path, wanted: set[str]) -> dict[str, np.ndarray]:
    found: dict[str, np.ndarray] = {}
    size = 0
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        for number, line in enumerate(file, 1):
            if line.count(" ") < 2:  # blank, or the count that word2vec files begin with
                continue
            size = size or line.rstrip().count(" ")
            word, *values = line.rstrip().rsplit(" ", size)
            if word in wanted or number <= COMMONEST_GLOVE_WORDS:
                try:
                    found.setdefault(word, np.array(values, np.float32).reshape(size))
                except ValueError:
                    raise SensicorpusError(f"{path.name}, line {number}: expected a word and {size} numbers.") from None
    if not found:
        raise SensicorpusError(
            f"{path.name} holds no word vectors. GloVe's text files have a word and its numbers a line."
        )
    return found
