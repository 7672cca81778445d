"""Hold the compiled kernels to NumPy before they are trusted on this processor."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from sensicorpus.nn.kernels.attention import Attention
from sensicorpus.nn.kernels.linear import Int8Linear, Int16Linear, Linear, RmsNorm
from sensicorpus.nn.kernels.rows import Norm, gelu
from sensicorpus.nn.kernels.screening import ScreenedLinear
from sensicorpus.nn.kernels.sparse import ReluLinear
from sensicorpus.nn.kernels.tiles import NATIVE, PORTABLE, Form
from sensicorpus.support.errors import SensicorpusError
from sensicorpus.support.progress import warn

# The largest error that rounding explains, for results of about unit size.
TOLERANCES = {Linear: 1e-4, Int16Linear: 5e-3, Int8Linear: 0.15, ReluLinear: 5e-3, ScreenedLinear: 5e-3}
ROWS, INPUTS, OUTPUTS = 13, 96, 150  # none fills its last tile or panel
HEADS = 2


@cache
def checked(kind: type) -> Callable[..., Any]:
    """Makes layers of that kind with the processor's own instructions or, if those go wrong, with portable ones."""
    if _agrees(kind, NATIVE):
        return partial(kind, form=NATIVE)
    if not _agrees(kind, PORTABLE):
        raise _wrong(kind.__name__)
    warn(f"{kind.__name__} is wrong with this processor's own instructions, so it uses the slower portable ones.")
    return partial(kind, form=PORTABLE)


@cache
def check_floats() -> None:
    """Attention, norms and activations have only the portable form, so there is nothing to fall back on."""
    rows = _random(ROWS, INPUTS)
    queries, keys, values = rows.reshape(ROWS, 3, HEADS, -1).transpose(1, 2, 0, 3)
    weights = np.exp(queries @ keys.mT / keys.shape[2] ** 0.5)
    centred = rows - rows.mean(1, keepdims=True)
    results = {
        "Attention": (
            Attention(HEADS, keys.shape[2])(rows, np.array([0, ROWS])),
            np.hstack(weights / weights.sum(2, keepdims=True) @ values),
        ),
        "Norm": (Norm(np.ones(INPUTS), np.zeros(INPUTS), 0)(rows), centred / centred.std(1, keepdims=True)),
        "GELU": (gelu(rows.copy(), "gelu_new"), rows * (1 + np.tanh(0.7978846 * (rows + 0.044715 * rows**3))) / 2),
    }
    for name, (result, wanted) in results.items():
        if not np.allclose(result, wanted, 0, TOLERANCES[Linear]):
            raise _wrong(name)


def _agrees(kind: type, form: Form) -> bool:
    rows, weight, bias = _random(ROWS, INPUTS), _random(OUTPUTS, INPUTS) / INPUTS**0.5, _random(OUTPUTS)
    if kind is ScreenedLinear:
        norm, typical = RmsNorm(np.ones(INPUTS), 0), np.array([np.zeros(INPUTS), np.ones(INPUTS)])
        result, wanted = kind(weight, bias, norm, typical, form)(rows).clip(0), (rows @ weight.T + bias).clip(0)
    else:
        result = kind(weight, bias, form=form)(rows, np.zeros((ROWS, OUTPUTS), np.float32))
        wanted = (rows.clip(0) if kind is ReluLinear else rows) @ weight.T + bias
    return np.allclose(result, wanted, 0, TOLERANCES[kind])


def _random(*shape: int) -> np.ndarray:
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def _wrong(name: str) -> SensicorpusError:
    return SensicorpusError(
        f"The compiled {name} disagrees with NumPy on this machine. Set NUMBA_CPU_NAME=generic, and please report this."
    )
