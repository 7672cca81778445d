"""Make layers from a model's named weights, at one precision."""

from collections.abc import Callable

import numpy as np

from sensicorpus.nn.kernels.checking import check_floats, checked
from sensicorpus.nn.kernels.linear import Int8Linear, Int16Linear, Linear, RmsNorm
from sensicorpus.nn.kernels.rows import Norm
from sensicorpus.nn.kernels.screening import ScreenedLinear
from sensicorpus.nn.kernels.sparse import ReluLinear
from sensicorpus.nn.weights import Weights

Layer = Callable[..., np.ndarray]  # of rows and, if it is linear, perhaps of what its product is added to

LINEARS = {"float32": Linear, "int16": Int16Linear, "int8": Int8Linear}


class Layers:
    def __init__(self, weights: Weights, precision: str) -> None:
        check_floats()
        self.weights, self.precision = weights, precision

    def parameters(self, *names: str) -> tuple[np.ndarray, np.ndarray]:
        """The weight and bias of a linear layer, or of several on one input, side by side."""
        weight = np.concatenate([self.weights[f"{name}.weight"] for name in names])
        if weight.dtype == np.int8:
            weight = weight * np.concatenate([self.weights[f"{name}.scales"] for name in names])[:, None]
        if f"{names[0]}.bias" not in self.weights:
            return weight, np.zeros(len(weight), np.float32)
        return weight, np.concatenate([self.weights[f"{name}.bias"] for name in names])

    def linear(self, *names: str, norm: RmsNorm | None = None) -> Layer:
        return self.linear_from(names[0], *self.parameters(*names), norm)

    def linear_from(self, name: str, weight: np.ndarray, bias: np.ndarray, norm: RmsNorm | None = None) -> Layer:
        typical = self.weights.get(f"{name}.typical") if self.precision == "int8" else None
        return checked(LINEARS[self.precision])(weight, bias, norm, typical)

    def precise_linear(self, weight: np.ndarray, bias: np.ndarray) -> Layer:
        """For the small layers that int8 would harm most."""
        return checked(Linear if self.precision == "float32" else Int16Linear)(weight, bias)

    def linear_before_relu(self, name: str, norm: RmsNorm) -> Layer:
        if self.precision == "int16" and f"{name}.typical" in self.weights:
            return checked(ScreenedLinear)(*self.parameters(name), norm, self.weights[f"{name}.typical"])
        return self.linear(name, norm=norm)

    def relu_linear(self, name: str) -> Layer:
        if self.precision != "float32":
            return checked(ReluLinear)(*self.parameters(name))
        linear = checked(Linear)(*self.parameters(name))
        return lambda rows, onto: linear(np.maximum(rows, 0), onto)

    def norm(self, name: str, epsilon: float) -> Layer:
        return Norm(self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"), epsilon)
