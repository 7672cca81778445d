"""The parts of a BERT layer, and the names that Hugging Face gives their weights."""

from collections.abc import Mapping

import numpy as np

Weights = Mapping[str, np.ndarray]
BERT_PARTS = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "down_norm": ["output.LayerNorm"],
}


def bert_parts(weights: Weights, layer: str) -> dict[str, list[np.ndarray]]:
    """The weights and biases of a Hugging Face BERT layer, under our names."""
    return {
        ours: [np.concatenate([weights[f"{layer}.{name}.{kind}"] for name in theirs]) for kind in ("weight", "bias")]
        for ours, theirs in BERT_PARTS.items()
    }
