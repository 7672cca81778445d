"""Run the model: sum each text's rows, mix in its neighbours, and give the chance of each kind."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from sensicorpus.text.prose.features import Features, Place, describe, lexicon_row
from sensicorpus.text.prose.kinds import KINDS

WEIGHTS = Path(__file__).parent / "model" / "weights.npz"
# Weights and activations are multiples of this, so that sums are exact and no batch or thread can change a verdict.
STEP = 1 / 1024
TABLE_STEP = 1 / 128
SHARED = 24  # how many of a line's units its neighbours see
_AT_ONCE = 4096  # texts, which bounds the memory


def chances(texts: Sequence[str], places: Sequence[Place], are_lines: bool) -> np.ndarray:
    """A row for each text and a column for each kind. Lines are one document's, in order. Sentences stand alone."""
    weights = _weights()
    parts = [
        forward(weights, describe(texts[at : at + _AT_ONCE], places[at : at + _AT_ONCE], weights["lexicon"], are_lines))
        for at in range(0, len(texts), _AT_ONCE)
    ]
    return np.concatenate(parts) if parts else np.zeros((0, len(KINDS)))


def is_known(word: str) -> bool:
    """Whether the model's lexicon has the word. One unknown word in ten passes, by sharing a row with another."""
    return bool(_weights()["lexicon"][lexicon_row(word)])


def forward(weights: dict[str, np.ndarray], features: Features) -> np.ndarray:
    table, counts = weights["table"], features.counts
    ends = counts.cumsum()
    words, forms = (np.add.reduceat(_summed(table, rows), ends - counts, dtype=np.int32) for rows in features[:2])
    scale = TABLE_STEP / np.sqrt(counts)[:, None]
    summed = np.hstack([words * scale, forms * scale, _summed(table, features.facts) * TABLE_STEP])
    own = _layer(weights, "own", summed).clip(0)
    running = np.vstack([np.zeros(SHARED), _rounded(own[:, :SHARED]).cumsum(0)])
    first, end = features.surroundings.transpose(2, 0, 1)
    around = (running[end] - running[first]) / (end - first).clip(1)[..., None]
    mixed = _layer(weights, "mixed", np.hstack([own, around.reshape(len(own), -1)])).clip(0)
    scores = _layer(weights, "kinds", mixed)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def _summed(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return table.take(rows.T, 0).sum(0, dtype=np.int16)


def _layer(weights: dict[str, np.ndarray], name: str, values: np.ndarray) -> np.ndarray:
    return _rounded(values) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _rounded(values: np.ndarray) -> np.ndarray:
    return np.rint(values / STEP) * STEP


def unpacked(stored: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The layers' weights are stored as counts of STEP."""
    return {name: values * STEP if "." in name else values for name, values in stored.items()}


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return unpacked(stored)
