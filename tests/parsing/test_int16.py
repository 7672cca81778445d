import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sensicorpus.parsing.int16 import Int16Linear


@given(st.integers(1, 20), st.integers(1, 70), st.integers(1, 70), st.booleans(), st.integers(-6, 6))
@settings(deadline=None, derandomize=True)
def test_any_shape_and_size_gives_the_product_whatever_the_other_rows(rows, inputs, outputs, after_relu, power):
    random = np.random.default_rng([rows, inputs, outputs])
    states = (random.standard_normal((1, rows, inputs), np.float32) - 1.5 * after_relu) * 10.0**power
    weight, bias = random.standard_normal((outputs, inputs), np.float32), np.full(outputs, 10.0**power, np.float32)
    layer = Int16Linear(weight, bias, after_relu)
    product = layer(states)
    wanted = (states.clip(0) if after_relu else states) @ weight.T + bias
    assert product == pytest.approx(wanted, abs=0.01 * 10.0**power)
    assert (layer(states[:, -1:]) == product[:, -1:]).all()


@pytest.mark.parametrize("row", [np.ones(4096), np.eye(4096)[7]], ids=["even", "one outlier"])
def test_the_largest_products_do_not_overflow(row):
    weight = np.array([row, -row, 0 * row], np.float32)
    assert Int16Linear(weight, np.zeros(3, np.float32))(weight) == pytest.approx(weight @ weight.T, rel=0.001)


@pytest.mark.parametrize("number", [np.inf, np.nan])
def test_a_number_that_is_not_finite_is_not_hidden(number):
    layer = Int16Linear(np.ones((4, 4), np.float32), np.zeros(4, np.float32), after_relu=True)
    assert not np.isfinite(layer(np.array([[1, number, 1, 1]], np.float32))).any()
