from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sensicorpus.core.twins import SAME_BUT_FOR_OCR, to_leave_out, twin_pairs


@given(st.lists(st.tuples(st.sets(st.integers(0, 11), min_size=5), st.integers(0, 2)), max_size=9))
def test_twins_are_those_that_comparing_every_pair_gives(sentences):
    expected = [
        [i, j]
        for (i, (one, split)), (j, (other, other_split)) in combinations(enumerate(sentences), 2)
        if split != other_split and max(len(one), len(other)) >= 8 and 5 * len(one & other) >= 4 * len(one | other)
    ]
    texts = [" ".join(f"w{word}" for word in words) for words, _ in sentences]
    pairs = twin_pairs(texts, np.array([split for _, split in sentences]))
    assert pairs.tolist() == expected
    left_out = to_leave_out(pairs, np.arange(len(texts)))
    assert all(left_out[i] or left_out[j] for i, j in expected)
    assert all(any(j == at and not left_out[i] for i, j in expected) for at in np.flatnonzero(left_out))


def test_two_misreadings_of_one_sentence_are_twins():
    texts = [
        "The committee agreed that the shipment would leave the harbour before the inspectors carne back.",
        "The cornmittee agreed that theshipment would leave the harbour before the inspectors came back.",
    ]
    assert not len(twin_pairs(texts, np.arange(2))) and len(twin_pairs(texts, np.arange(2), SAME_BUT_FOR_OCR))
