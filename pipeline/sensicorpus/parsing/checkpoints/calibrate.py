"""int8 for networks with outliers, such as T5: each layer's input is evened out before it is rounded.

Every step is undone in the layer's weights, so only the rounding changes the result.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sensicorpus.parsing.graph import Graph
from sensicorpus.parsing.quantise import Int8Graph

_TINY = 1e-9
_ROTATED_TOGETHER = 32


class Channels(NamedTuple):
    """What a linear layer's input is like on typical text, channel by channel."""

    mean: np.ndarray
    square: np.ndarray
    zeros: np.ndarray


class ProbeGraph(Graph):
    """A float32 graph whose `probes`, as outputs, measure the input of each linear layer."""

    def __init__(self) -> None:
        super().__init__()
        self.probes: list[str] = []

    def linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        rows = self.op("Reshape", states, [-1, weight.shape[1]])
        zeros = self.op("Sub", 1.0, self.op("Abs", self.op("Sign", rows)))
        means = [self.op("ReduceMean", values, [0]) for values in (rows, self.op("Mul", rows, rows), zeros)]
        self.probes.append(self.op("Concat", *means, axis=0))
        return super().linear(states, weight, bias)


def average_probes(runs: Iterable[Sequence[np.ndarray]]) -> list[Channels]:
    return [Channels(*np.mean(probes, axis=0)) for probes in zip(*runs, strict=True)]


class CalibratedGraph(Int8Graph):
    """`channels` describes the input of each linear layer in turn."""

    def __init__(self, channels: Sequence[Channels]) -> None:
        super().__init__()
        self._channels = iter(channels)

    def linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        channels = next(self._channels)
        if channels.zeros.mean() > 0.5:  # after a ReLU: zeros round exactly, so they are kept
            reach = np.abs(weight / (weight.std(1, keepdims=True) + _TINY)).max(0)
            size = np.sqrt(channels.square)
            states, weight = self._rescaled(states, weight, reach, size + size.mean())
            return self._linear_by_row(states, states, weight, bias)

        bias = weight @ channels.mean + (0 if bias is None else bias)
        size, reach = np.sqrt((channels.square - channels.mean**2).clip(0)), np.sqrt((weight**2).mean(0))
        centred = self.op("Sub", states, channels.mean)
        states, weight = self._rotated(*self._rescaled(centred, weight, reach, size + 0.1 * size.mean()))
        if len(weight) > weight.shape[1]:  # scaling a wide output back would cost more than it gains
            return super().linear(states, weight, bias)
        return self._linear_by_row(states, self.op("Abs", states), weight, bias)

    def _rescaled(self, states: str, weight: np.ndarray, reach: np.ndarray, size: np.ndarray) -> tuple[str, np.ndarray]:
        """Share each channel's range evenly between its weights (`reach`) and its input (`size`)."""
        scales = np.sqrt((reach + 0.01 * reach.mean() + _TINY) / (size + _TINY))
        return self.op("Mul", states, scales), weight / scales

    def _rotated(self, states: str, weight: np.ndarray) -> tuple[str, np.ndarray]:
        """Spread each remaining outlier over its neighbours with a Hadamard matrix."""
        block, rotation = math.gcd(weight.shape[1], _ROTATED_TOGETHER), np.ones((1, 1), np.float32)
        while len(rotation) < block:
            rotation = np.block([[rotation, rotation], [rotation, -rotation]]) / math.sqrt(2)
        blocks = self.op("MatMul", self.op("Reshape", states, [-1, block]), rotation)
        rotated_weight = (weight.reshape(-1, block) @ rotation).reshape(weight.shape)
        return self.op("Reshape", blocks, self.op("Shape", states)), rotated_weight

    def _linear_by_row(self, states: str, sizes: str, weight: np.ndarray, bias: np.ndarray | None) -> str:
        """Give each subword the whole range of a byte: ONNX Runtime has one scale for the sentence."""
        peaks = self.op("Add", self.op("ReduceMax", sizes, [-1]), _TINY)
        product = self.op("Mul", super().linear(self.op("Div", states, peaks), weight), peaks)
        return product if bias is None else self.op("Add", product, bias)
