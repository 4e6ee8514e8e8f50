import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import LinearSVC

from sectcs import TSVM, TermWeighting
from sectcs.classifiers.classic import svm
from sectcs.classifiers.warm_svm import WarmSVM
from sectcs.semi.tsvm import fill_quotas, label_surest, switch_labels


@pytest.mark.parametrize("n_classes", [2, 4])
def test_without_a_pool_it_is_the_supervised_svm(topics, n_classes):
    X, y = topics(n_classes=n_classes, length=6)
    ours, peer = TSVM().fit(X, y), svm().fit(X, y)[-1]
    assert_allclose(ours.coef_[-len(peer.coef_) :], peer.coef_, atol=1e-3)
    assert ours.history_ == []


def test_a_warm_start_forgets_changed_and_dropped_labels(topics):
    X, y = topics(length=6)
    X, rng = TermWeighting().fit_transform(X), np.random.RandomState(0)
    model, cost = WarmSVM(X, 3, rng), rng.uniform(0.1, 2, 120)
    model.refit(rng.permutation(y), np.ones(120))
    scores = model.refit(np.where(np.arange(120) < 80, y, -1), cost, tol=1e-6, sweeps=2000)
    peer = LinearSVC(tol=1e-8, dual=False).fit(X[:80], y[:80], sample_weight=cost[:80])
    assert_allclose(scores, peer.decision_function(X), atol=1e-4)


def test_quotas_send_the_least_sure_to_their_second_choice():
    scores = np.array([[3.0, 0, 0], [2, 0, 1], [5, 0, 0], [0, 4, 0]])
    assert fill_quotas(scores, np.array([2, 1, 1])).tolist() == [0, 2, 0, 1]


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_switching_keeps_class_sizes_and_leaves_no_useful_exchange(seed, n_classes):
    rng = np.random.default_rng(seed)
    loss, start = rng.integers(0, 9, (15, n_classes)).astype(float), rng.integers(0, n_classes, 15)
    labels = switch_labels(loss, start)
    assert sorted(labels) == sorted(start)
    gain = loss[np.arange(15), labels][:, None] - loss[:, labels]  # of row i taking j's label
    assert (gain + gain.T).max() <= 0


@pytest.mark.parametrize("method", ["switching", "progressive"])
def test_the_pool_helps(topics, method):
    X, y = topics(n=900, n_terms=300, length=14)
    few = np.where(np.arange(600) < 9, y[:600], -1)
    scores = [TSVM(method, rounds=r).fit(X[:600], few).score(X[600:], y[600:]) for r in (0, 10)]
    assert scores[1] > scores[0] + 0.05


def test_the_textbook_rule_forces_the_labels_shares_on_a_skewed_pool(topics):
    X, y = topics(n=400, n_classes=2, length=60)
    keep = (y == 0) | (np.arange(400) < 60)
    X, y = X[keep], y[keep]
    few = np.where(np.arange(230) < 20, y, -1)
    assert (TSVM(shares="labelled").fit(X, few).transduction_ == 1).sum() == 115
    assert np.mean(TSVM().fit(X, few).transduction_ == y) > 0.99
    assert_array_equal(TSVM(shares="predicted").fit(X, few).transduction_, y)


def test_history_shows_rising_cost_and_progressive_batches(topics):
    X, y = topics(n=306, length=60)
    few = np.where(np.arange(306) < 6, y, -1)
    weights = [step["pool_weight"] for step in TSVM(rounds=2).fit(X, few).history_]
    assert_allclose(weights, [0.1 / np.sqrt(10), 0.1])
    model = TSVM("progressive", rounds=4, shares="labelled").fit(X, few)
    assert [step["labelled"] for step in model.history_] == [75, 150, 225, 300]


def test_progress_takes_back_a_contradicted_label():
    scores = np.array([[0.0, 1], [2, 0], [1, 0], [0, 3]])
    labels = label_surest(scores, np.array([0, -1, -1, 1]), np.array([1, 1]))
    assert labels.tolist() == [-1, 0, -1, 1]
