"""Measure what each linear layer's inputs are like, so that their outliers can be evened out for int8."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from sensicorpus.nn.kernels.linear import RmsNorm
from sensicorpus.nn.kernels.rows import Norm
from sensicorpus.nn.layers import Layer, Layers
from sensicorpus.nn.weights import Weights


def plain_sentences() -> list[str]:
    """Invented ones to calibrate on, with spaces between their tokens."""
    return Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()


def calibrated(weights: Weights, run: Callable[[Layers], object]) -> dict[str, np.ndarray]:
    """The weights, with the mean and the spread of each layer's inputs. `run` makes a network and runs it."""
    layers = _ProbedLayers(weights)
    run(layers)
    return dict(weights) | {
        f"{name}.typical": np.array([total / count, np.sqrt((square * count - total**2).clip(0)) / count], np.float32)
        for name, (count, total, square) in layers.moments.items()
    }


class _ProbedLayers(Layers):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, "int16")
        self.moments: dict[str, np.ndarray] = {}

    def linear_from(self, name: str, weight: np.ndarray, bias: np.ndarray, norm: RmsNorm | None = None) -> Layer:
        layer = super().linear_from(name, weight, bias, norm)

        def probed(rows: np.ndarray, *onto: np.ndarray) -> np.ndarray:
            inputs = (Norm(norm.gains, None, norm.epsilon)(rows) if norm else rows).astype(float)
            self.moments[name] = self.moments.get(name, 0) + np.array(
                [np.full(rows.shape[1], len(rows)), inputs.sum(0), (inputs**2).sum(0)]
            )
            return layer(rows, *onto)

        return probed
