from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chisquare

import sectcs
from sectcs import Split, load_corpus
from sectcs.base import read_counts, read_labels
from sectcs.semi import priors


@pytest.fixture(scope="module")
def headlines():
    return Split.counts(load_corpus("thucnews")).validation()


def from_votes(votes, sizes):
    return priors.priors_from_votes(np.array(votes, float), np.array(sizes, float))


def codes_of(data, per_class, draw=0, **options):
    return read_labels(data.draw(per_class, draw, **options), data.X)[1]


def test_unevenness_is_pearsons_statistic():
    assert priors.unevenness(np.array([3, 9, 20])) == pytest.approx(chisquare([3, 9, 20])[0])


def test_likeness_equals_its_formula_as_plain_loops():
    X = np.random.default_rng(0).poisson(1, (30, 12))
    u = (X > 0) / np.linalg.norm(X > 0, axis=1, keepdims=True)
    u -= u.mean(axis=0)
    g = np.array([u[i] @ u[j] + 1 / 30 for i, j in combinations(range(8), 2)])
    expected = g.sum() / np.sqrt(np.sum(g**2))
    assert priors.likeness(read_counts(X), np.arange(8)) == pytest.approx(expected, abs=1e-6)


def test_random_labels_are_shrunk_as_in_the_worked_example():
    assert_allclose(priors.priors_from_labels(np.array([16, 4])), [0.7375, 0.2625])
    assert_allclose(priors.priors_from_labels(np.array([11, 9])), 0.5)


def test_a_small_departure_is_noise_and_a_large_one_is_believed():
    assert_allclose(from_votes([120, 80, 100, 100], [5] * 4), 0.25)
    assert_allclose(from_votes([700, 200, 50, 50], [5] * 4), [0.7, 0.2, 0.05, 0.05], atol=0.05)


def test_the_labels_count_only_as_far_as_the_votes_bear_them_out():
    assert_allclose(from_votes([500, 500], [50, 5]), 0.5)
    assert_allclose(from_votes([900, 100], [45, 5]), [0.9, 0.1], atol=0.03)


def test_many_labels_make_the_count_exact():
    assert_allclose(from_votes([6000, 4000], [10_000] * 2), [0.6, 0.4], atol=1e-3)


def test_a_class_never_predicted_keeps_a_prior_and_ties_count_for_none():
    assert from_votes([500, 500, 0], [3] * 3).min() > 0
    assert not priors.count_votes(lambda codes: np.zeros((9, 2)), np.array([0, 1, -1])).any()


def test_a_tiny_pool_does_not_overrule_many_labels():
    codes = np.repeat([0, 1, -1], [990, 10, 3])
    X = read_counts(np.eye(2)[np.abs(codes)])
    assert_allclose(priors.estimate_priors(X, codes), [0.99, 0.01], atol=1e-3)


def test_only_a_random_draw_passes_for_one(headlines):
    X = read_counts(headlines.X)

    def passes(labelling):
        draws = (codes_of(headlines, 5, draw, labelling=labelling) for draw in range(10))
        return sum(priors.is_random_sample(X, codes) for codes in draws)

    assert passes("random") >= 8
    assert passes("equal") == passes("lopsided") == passes("keyword") == 0


@pytest.mark.parametrize(
    "name",
    ["EMNaiveBayes", "SelfTraining", "TVSC", "TVDC", "SCPMID", "SemiBoostCR", "GraphClassifier"]
    + ["TSVM"],
)
def test_more_right_labels_for_one_class_do_not_hurt(headlines, name):
    def accuracy(labelling):
        method = {name: getattr(sectcs, name)()}
        return sectcs.compare(method, headlines, 5, draws=2, labelling=labelling).accuracy.mean()

    assert accuracy("lopsided") > accuracy("equal") - 4
