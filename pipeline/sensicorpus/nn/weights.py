"""The files that our trained models keep their weights in."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from sensicorpus.nn.kernels.linear import round_to_int8

Weights = Mapping[str, np.ndarray]

# Users keep parser folders, so the names in the files stay as they are.
_STORED = {
    "output_projection": "mix",
    "attention_norm": "mix_norm",
    "feed_forward_norm": "down_norm",
    "scales": "steps",
}
_IN_INT8 = ("qkv.weight", "output_projection.weight", "up.weight", "down.weight", "fenceposts.weight")


def load_weights(path: Path) -> Weights:
    return _renamed(load_file(path), {stored: name for name, stored in _STORED.items()})


def save_weights(path: Path, weights: Weights) -> None:
    """The large matrices are stored in int8, with a scale for each output."""
    stored = {name: array.copy() for name, array in weights.items()}
    for name in (name.removesuffix(".weight") for name in weights if name.endswith(_IN_INT8)):
        stored[f"{name}.weight"], stored[f"{name}.scales"] = round_to_int8(weights[f"{name}.weight"])
    path.write_bytes(save(_renamed(stored, _STORED)))


def _renamed(weights: Weights, names: Mapping[str, str]) -> dict[str, np.ndarray]:
    return {".".join(names.get(part, part) for part in name.split(".")): array for name, array in weights.items()}
