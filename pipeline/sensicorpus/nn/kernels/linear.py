"""Linear layers in float32, int16 and int8. With AVX2, each is about 1.7 times as fast as the one before."""

from typing import NamedTuple

import numpy as np

from sensicorpus.nn.kernels.packing import INT8_WEIGHTS_LENGTH, INT16_LENGTH, PAIRED, TINY, pack, rotate_rows
from sensicorpus.nn.kernels.products import WIDE, multiply, multiply_int8
from sensicorpus.nn.kernels.tiles import BLOCK, COLUMNS, NATIVE, Form, padded, panels, widened

NOTHING = np.empty((0, 0), np.float32)


class RmsNorm(NamedTuple):
    """T5's norm, which a linear layer can apply to its own input."""

    gains: np.ndarray
    epsilon: float


class Linear:
    bits, panel = 32, COLUMNS

    def __init__(
        self,
        weight: np.ndarray,
        bias: np.ndarray,
        norm: RmsNorm | None = None,
        typical: np.ndarray | None = None,
        form: Form = NATIVE,
    ) -> None:
        """`weight` is laid out as in torch: outputs by inputs.

        `typical` has the mean and the spread of each input, after the norm. With it, outliers such as T5's are evened
        out before they are rounded. The weights undo that, so only the rounding changes the result.
        """
        (self._outputs, width), self._form = weight.shape, form
        gains, epsilon = norm or (np.ones(width), 0.0)
        shifts = np.zeros(width)
        if typical is not None:
            mean, spread = typical
            # Each input's range is shared evenly between it and its weights.
            reach = np.sqrt(np.einsum("ij,ij->j", weight, weight))
            smoothing = np.sqrt((reach + 0.01 * reach.mean() + 1e-9) / (spread + 0.1 * spread.mean() + 1e-9))
            gains, shifts, bias = gains * smoothing, -mean * smoothing, bias + np.einsum("ij,j->i", weight, mean)
            weight = padded(weight / smoothing, 1, PAIRED)
            rotate_rows(weight)
        self._packing = (float(epsilon), width, padded(gains, PAIRED), padded(shifts, PAIRED), typical is not None)
        self._bias = padded(bias, self.panel)
        self._lay_out(padded(weight, self.panel, PAIRED))

    def __call__(self, rows: np.ndarray, onto: np.ndarray = NOTHING) -> np.ndarray:
        """The product, or its sum with `onto`, which may be overwritten."""
        left, row_scales = pack(widened(rows, PAIRED), *self._packing, self.bits)
        return self._multiply(left, row_scales, widened(onto, self.panel))[:, : self._outputs]

    def _lay_out(self, weight: np.ndarray) -> None:
        """Keep the weights as panels, and what one unit of each output's sum stands for."""
        self._right = panels(weight.reshape(len(weight), -1, BLOCK), COLUMNS)
        self._scales = np.ones(len(weight), np.float32)

    def _multiply(self, left: np.ndarray, row_scales: np.ndarray, onto: np.ndarray) -> np.ndarray:
        return multiply(
            left.view(self._right.dtype), row_scales, self._right, self._scales, self._bias, onto, self._form
        )


class Int16Linear(Linear):
    bits = 16

    def _lay_out(self, weight: np.ndarray) -> None:
        integers, self._scales = round_to_int16(weight)
        self._right = panels(pairs(integers), COLUMNS)


class Int8Linear(Linear):
    """Sums each block in 16 bits, which takes half the instructions of 32, and then drops its lowest bits."""

    bits, panel = 8, WIDE

    def _lay_out(self, weight: np.ndarray) -> None:
        integers, scales = round_to_int8(weight)
        self._shift = (weight.shape[1] // PAIRED - 1).bit_length()
        self._right, self._scales = panels(pairs(integers), WIDE).view(np.int32), scales * 2**self._shift
        # Inputs come with 128 added. A block's sum starts at what takes that off, and rounds the shift.
        sums = np.einsum("ijk->ij", integers.reshape(len(weight), -1, PAIRED), dtype=int)
        starts = (1 << self._shift) // 2 - 128 * sums
        self._starts = panels(starts.astype(np.int16), WIDE)

    def _multiply(self, left: np.ndarray, row_scales: np.ndarray, onto: np.ndarray) -> np.ndarray:
        return multiply_int8(
            left, row_scales, self._right, self._starts, self._shift, self._scales, self._bias, onto, self._form
        )


def round_to_int16(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers, and each output's scale."""
    scales = np.sqrt(np.einsum("ij,ij->i", weight, weight)).clip(TINY) / INT16_LENGTH
    return np.rint(weight / scales[:, None]).astype(np.int16), scales


def round_to_int8(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bytes, and each output's scale: the finest at which neither a block's sum nor a pair's leaves 16 bits."""
    blocks = padded(weight, 1, PAIRED).reshape(len(weight), -1, 2, BLOCK)
    peaks = np.maximum(np.abs(weight).max(1), np.abs(blocks[:, :, 0] + blocks[:, :, 1]).max((1, 2)))
    lengths = np.sqrt(np.einsum("ijkl,ijkl->ij", blocks, blocks).max(1))
    scales = np.maximum(peaks / 127, lengths / INT8_WEIGHTS_LENGTH).clip(TINY)
    rounded = np.rint(weight / scales[:, None])
    # The scale that fits the bytes best. It gives stored bytes back as they were.
    scales = np.einsum("ij,ij->i", weight, rounded) / np.einsum("ij,ij->i", rounded, rounded).clip(1)
    return rounded.astype(np.int8), scales


def pairs(integers: np.ndarray) -> np.ndarray:
    """[output, block, BLOCK] of integers twice the size."""
    halves = integers.reshape(len(integers), -1, 2, BLOCK)
    return np.stack([halves[:, :, 0], halves[:, :, 1]], 3).view(f"i{2 * integers.itemsize}")[..., 0]
