import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import erf, logsumexp, softmax

from sensicorpus.nn.kernels.attention import Attention
from sensicorpus.nn.kernels.linear import Int8Linear, Int16Linear, Linear, RmsNorm, round_to_int8
from sensicorpus.nn.kernels.rows import Norm, best_of_rows, gelu
from sensicorpus.nn.kernels.screening import ScreenedLinear
from sensicorpus.nn.kernels.sparse import ReluLinear

TOLERANCES = {Linear: 1e-5, Int16Linear: 1e-3, Int8Linear: 0.05, ReluLinear: 1e-3}
quick = settings(deadline=None, derandomize=True, max_examples=40)


def normal(*shape, seed=0):
    return np.random.default_rng([*shape, seed]).standard_normal(shape, np.float32)


@pytest.mark.parametrize("kind", TOLERANCES)
@given(st.integers(1, 20), st.integers(1, 300), st.integers(1, 140), st.integers(-6, 6))
@quick
def test_any_shape_and_size_gives_the_product_whatever_the_other_rows(kind, rows, inputs, outputs, power):
    states, onto = normal(rows, inputs) * 10.0**power, normal(rows, outputs, seed=1) * 10.0**power
    weight, bias = normal(outputs, inputs, seed=2), normal(outputs) * 10.0**power
    layer = kind(weight, bias)
    result = layer(states, onto.copy())
    wanted = (states.clip(0) if kind is ReluLinear else states) @ weight.T + bias + onto
    assert np.abs(result - wanted).max() < 3 * TOLERANCES[kind] * inputs**0.5 * 10.0**power
    assert np.array_equal(result[-1:], layer(states[-1:], onto[-1:].copy()))


@pytest.mark.parametrize("kind", TOLERANCES)
@pytest.mark.parametrize("row", [np.ones(4096), np.eye(64)[3], np.tile([1, -1], 32), np.tile(np.eye(8)[0], 8)])
def test_the_largest_products_do_not_overflow(kind, row):
    weight = np.array([row, -row, 0 * row], np.float32)
    wanted = (weight.clip(0) if kind is ReluLinear else weight) @ weight.T
    result = kind(weight, np.zeros(3))(weight, np.zeros((3, 3), np.float32))
    assert result == pytest.approx(wanted, abs=0.02 * float(wanted.max()))


@pytest.mark.parametrize("kind", TOLERANCES)
@pytest.mark.parametrize("number", [np.inf, np.nan])
def test_a_number_that_is_not_finite_spoils_its_own_row_alone(kind, number):
    states = np.ones((2, 40), np.float32)
    states[0, 1] = number
    spoilt, spared = kind(np.ones((4, 40), np.float32), np.zeros(4))(states, np.zeros((2, 4), np.float32))
    assert not np.isfinite(spoilt).any() and spared == pytest.approx(40, rel=0.02)


@pytest.mark.parametrize("inputs", [40, 256])
def test_evening_tames_outliers(inputs):
    sizes = np.where(np.arange(inputs) % 30, 1, 50).astype(np.float32)
    states, weight, gains = (normal(200, inputs) + 2) * sizes, normal(64, inputs) / sizes, normal(inputs) / 9 + 1
    normed = states / np.sqrt((states**2).mean(1, keepdims=True)) * gains
    plain, evened = (
        (Int8Linear(weight, np.zeros(64), RmsNorm(gains, 1e-6), typical)(states) - normed @ weight.T).std()
        for typical in (None, np.array([normed.mean(0), normed.std(0)]))
    )
    assert evened < plain / 5


@pytest.mark.parametrize(("inputs", "outputs"), [(24, 70), (512, 2048)])
def test_screening_misses_no_positive_output(inputs, outputs):
    states, weight, bias = normal(100, inputs), normal(outputs, inputs, seed=1) / inputs**0.5, np.full(outputs, -1.0)
    norm, typical = RmsNorm(np.full(inputs, 1.1), 1e-6), np.array([np.zeros(inputs), np.ones(inputs)])
    result, wanted = ScreenedLinear(weight, bias, norm, typical)(states), Linear(weight, bias, norm)(states)
    assert np.abs(result.clip(0) - wanted.clip(0)).max() < 0.003 < np.abs(result - wanted).max()


def test_stored_bytes_are_not_rounded_again():
    integers, scales = round_to_int8(normal(300, 384))
    again, same_scales = round_to_int8(integers * scales[:, None])
    assert (again == integers).mean() > 0.99 and np.median(np.abs(same_scales / scales - 1)) < 1e-6


@given(
    st.lists(st.integers(1, 40), min_size=1, max_size=3),
    st.sampled_from([5, 32]),
    st.sampled_from(["self", "causal", "cross"]),
)
@quick
def test_attention_stays_within_each_sentence(lengths, depth, kind):
    memory_lengths = lengths[::-1] if kind == "cross" else lengths
    rows, table = normal(sum(lengths), 3 * 2 * depth), normal(2, 9)
    bounds, memory_bounds = np.cumsum([0, *lengths]), np.cumsum([0, *memory_lengths])
    attention = Attention(2, depth, table, causal=kind == "causal")
    queries, keys, values = rows.reshape(len(rows), 3, 2, depth).transpose(1, 2, 0, 3)
    wanted = []
    for own, seen in zip(map(slice, bounds, bounds[1:]), map(slice, memory_bounds, memory_bounds[1:]), strict=True):
        distances = np.arange(seen.stop - seen.start) - np.arange(own.stop - own.start)[:, None]
        scores = queries[:, own] @ keys[:, seen].mT / depth**0.5 + table[:, distances.clip(-4, 4) + 4]
        scores[:, (distances > 0) & (kind == "causal")] = -np.inf
        wanted.append(np.hstack(softmax(scores, 2) @ values[:, seen]))
    if kind == "cross":
        assert np.allclose(
            attention(rows[:, : 2 * depth], bounds, rows[:, 2 * depth :], memory_bounds), np.vstack(wanted), atol=1e-5
        )
    else:
        rows[: bounds[-2]] = np.nan
        assert np.allclose(attention(rows, bounds)[bounds[-2] :], wanted[-1], atol=1e-5)


def test_norms_and_activations_match_their_formulas():
    rows, gain, bias = normal(50, 37) * 5 + 1, normal(37), normal(37, seed=1)
    centred = rows - rows.mean(1, keepdims=True)
    assert np.allclose(Norm(gain, bias, 1e-12)(rows), centred / centred.std(1)[:, None] * gain + bias, atol=1e-5)
    assert np.allclose(Norm(gain, None, 3)(rows), rows / np.sqrt((rows**2).mean(1) + 3)[:, None] * gain, atol=1e-5)
    assert np.allclose(gelu(rows.copy()), rows * (1 + erf(rows / 2**0.5)) / 2, atol=5e-5)
    tanh = np.tanh((2 / np.pi) ** 0.5 * (rows + 0.044715 * rows**3))
    assert np.allclose(gelu(rows.copy(), "gelu_new"), rows * (1 + tanh) / 2, atol=1e-5)


def test_the_first_of_the_best_labels_wins():
    scores = np.rint(normal(200, 48) * 3)
    columns, best, totals = best_of_rows(scores, True)
    assert np.array_equal(columns, scores.argmax(1)) and np.array_equal(best, scores.max(1))
    assert np.allclose(totals, logsumexp(scores, 1), atol=1e-5)


def test_the_portable_instructions_pass_too():
    """They are what ARM and older x86 processors run."""
    command = [sys.executable, "-m", "pytest", __file__, "-q", "-p", "no:cacheprovider", "-k", "not portable"]
    run = subprocess.run(command, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
