"""Linear layers in int8."""

import numpy as np

from sensicorpus.parsing.graph import Graph


class Int8Graph(Graph):
    def linear(self, states: str, weight: np.ndarray, bias: np.ndarray | None = None) -> str:
        scales = _scales(weight)
        integers = np.rint(weight / scales[:, None]).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", states, integers.T, scales, "", "" if bias is None else bias)


def _scales(weight: np.ndarray) -> np.ndarray:
    """The finest step for each output at which no CPU overflows.

    Without VNNI, x86 adds the products of two neighbouring inputs in 16 bits, so their weights may sum to 128 at most.
    """
    pairs = np.add.reduceat(weight, np.arange(0, weight.shape[1], 2), axis=1)
    return np.maximum(np.abs(weight).max(1), np.abs(pairs).max(1)).clip(1e-20) / 127
