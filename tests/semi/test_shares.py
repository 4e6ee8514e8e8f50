import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sectcs import WeightedNB
from sectcs.semi.shares import margins, most_confident, solve_balanced


def test_margins_leave_the_scores_alone():
    scores = np.array([[1.0, 4, 3], [2, 2, -np.inf]])
    assert [part.tolist() for part in margins(scores)] == [[1, 0], [1, 0]]
    assert scores[0, 1] == 4


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 4))),
    st.lists(st.integers(0, 4), min_size=3, max_size=3),
)
def test_selection_matches_a_plain_loop(documents, quota):
    predicted, confidence = np.array(documents, dtype=int).reshape(-1, 2).T
    order = sorted(range(len(documents)), key=lambda i: -confidence[i])
    expected = [i for c in range(3) for i in [i for i in order if predicted[i] == c][: quota[c]]]
    assert most_confident(predicted, confidence, np.array(quota)).tolist() == expected


def test_balanced_classes_are_smoothed_alike():
    sums, sizes = np.array([[4.0, 0], [400, 0]]), np.array([1, 100])
    member = solve_balanced(WeightedNB(weighting=None), sums, sizes, np.array([0.3, 0.7]), None)
    assert_allclose(*member.coef)
    assert np.exp(member.intercept) == pytest.approx([0.3, 0.7])
