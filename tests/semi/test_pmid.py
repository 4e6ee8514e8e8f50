from itertools import combinations, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chi2_contingency, entropy
from scipy.stats.contingency import crosstab
from sklearn.metrics import mutual_info_score

from sectcs import PMID, SCPMID, CoTraining, WeightedNB
from sectcs.base import read_counts
from sectcs.classifiers.learner import make_learner
from sectcs.graph.bisection import cut_weight, halves, random_cut, spectral_start, swap_pairs
from sectcs.semi.dependence import group_dependence, mid_model
from sectcs.semi.pmid import assess

seeds = st.integers(0, 10**6)


def oracle(s, t, y, measure):
    total = 0
    for c in set(y):
        a, b = s[y == c] > 0, t[y == c] > 0
        if measure == "mi":
            total += len(a) * mutual_info_score(a, b)
        else:
            total += chi2_contingency(crosstab(a, b).count, correction=False).statistic
    return total / len(y)


@pytest.mark.parametrize("measure", ["mi", "chi"])
@pytest.mark.parametrize("seed", range(3))
def test_dependence_agrees_with_the_libraries(measure, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.poisson([0, 0.1, 0.5, 0.5, 2, 3, 50], (40, 7)), rng.integers(0, 3, 40)
    expected = np.array([[oracle(s, t, y, measure) for t in X.T] for s in X.T])
    X, group = read_counts(X), np.array([0, 1, 1, 0])
    by_group = group_dependence(X[:, :3], X[:, 3:], y, group, measure)
    assert_allclose(by_group, expected[:3, 3:] @ np.eye(2)[group], atol=1e-12)
    np.fill_diagonal(expected, 0)
    assert_allclose(mid_model(X, y, measure), expected, atol=1e-12)


def test_dependence_that_the_class_explains_does_not_count():
    X = read_counts([[1, 1], [1, 1], [0, 0], [0, 0], [1, 0]])
    assert mid_model(X, np.array([0, 0, 0, 0, -1]))[0, 1] == pytest.approx(np.log(2))
    assert mid_model(X, np.array([0, 0, 0, 0, -1]), "chi")[0, 1] == pytest.approx(1)
    assert mid_model(X, np.array([0, 0, 1, 1, -1]))[0, 1] == pytest.approx(0)


@given(seeds, st.sampled_from([2, 4, 6, 8]), st.floats(0.1, 1))
def test_theorem_1_a_settled_cut_is_no_worse_than_chance(seed, m, density):
    rng = np.random.default_rng(seed)
    W = np.triu(rng.exponential(size=(m, m)) * (rng.random((m, m)) < density), 1)
    W += W.T
    sides = [np.isin(range(m), half) for half in combinations(range(m), m // 2)]
    cuts = np.array([W[np.ix_(side, ~side)].sum() for side in sides])
    assert random_cut(W) == pytest.approx(cuts.mean())
    one_swap = (np.array(sides)[:, None] != np.array(sides)).sum(axis=2) == 2
    settled = cuts <= np.where(one_swap, cuts, np.inf).min(axis=1) + 1e-8
    assert cuts[settled].max() <= random_cut(W) + 1e-7
    found, history = swap_pairs(W, halves(rng.random(m)))
    assert settled[[side.tolist() for side in sides].index(found.tolist())]
    assert history[-1] == pytest.approx(cut_weight(W, found), abs=1e-9)
    assert (np.diff(history) < 0).all()


def between(X, y, side):
    """I(V1; V2 | C), treating each view's whole pattern as one symbol."""
    first, second = (X[:, s] @ 2 ** np.arange(s.sum()) for s in (side, ~side))

    def H(*symbols):
        return entropy(np.unique(np.array(symbols), axis=1, return_counts=True)[1])

    return H(first, y) + H(second, y) - H(first, second, y) - H(y)


def exact_tree(rng, m):
    """Documents whose frequencies factor exactly along a random tree, in thirds."""
    X = np.array(list(product(range(3), repeat=m)))
    X[:, 0] = X[:, 0] < rng.integers(1, 3)
    for child in range(1, m):
        X[:, child] = X[:, child] < rng.integers(0, 4, 2)[X[:, rng.integers(child)]]
    return X[:, rng.permutation(m)]


@given(seeds)
def test_theorem_2_the_cut_bounds_the_information_between_tree_views(seed):
    rng = np.random.default_rng(seed)
    X, y = np.vstack([exact_tree(rng, 4), exact_tree(rng, 4)]), np.repeat([0, 1], 81)
    W = mid_model(read_counts(X), y)
    for members in [[0], [1], [2], [3], [0, 1], [0, 2], [0, 3]]:
        side = np.isin(range(4), members)
        assert between(X, y, side) <= cut_weight(W, side) + 1e-12


def test_xor_breaks_theorem_2_without_its_assumption():
    X = np.array([[a, b, a ^ b, d] for a, b, d in product([0, 1], repeat=3)])
    y, side = np.zeros(8, dtype=int), np.array([True, True, False, False])
    assert cut_weight(mid_model(read_counts(X), y), side) == pytest.approx(0, abs=1e-12)
    assert between(X, y, side) == pytest.approx(np.log(2))


def planted(seed, n=1200):
    """Two blocks of 20 terms, each with a hidden switch of its own; half the terms are rarer."""
    rng, fixed = np.random.default_rng(seed), np.random.default_rng(0)
    block, y = np.tile([0, 1], 20), np.arange(n) % 2
    order, by_class = fixed.permutation(40), fixed.choice([0.4, 1], (2, 40))
    chance = np.where(rng.random((n, 2)) < 0.5, 1, 0.15)[:, block] * by_class[y]
    chance *= np.repeat([1, 0.3], 20)
    return (rng.random((n, 40)) < chance)[:, order].astype(int), y, block[order]


@pytest.mark.parametrize("measure", ["mi", "chi"])
@pytest.mark.parametrize("start", ["spectral", "random"])
def test_planted_blocks_are_recovered_and_independent_on_new_documents(measure, start):
    X, y, block = planted(1)
    model = PMID(measure, n_core=21, start=start, rest="dependence").fit(
        X, np.where(np.arange(1200) < 200, y, -1)
    )
    assert len(model.core_) == 20
    assert sorted(sorted(set(block[view])) for view in model.views_) == [[0], [1]]
    assert model.cut_ratio(*planted(2)[:2]) < 0.1


def test_structure_found_in_noise_does_not_carry_over():
    X, y = np.random.default_rng(0).random((400, 60)) < 0.3, np.arange(400) % 2
    model = PMID().fit(X[:200], y[:200])
    assert model.cut_ratio_ < 0.9
    assert model.cut_ratio(X[200:], y[200:]) == pytest.approx(1, abs=0.05)


def test_the_spectral_start_alone_finds_two_cliques():
    block = np.arange(12) % 2 == 0
    W = np.where(block[:, None] == block, 1, 0.3) - np.eye(12)
    side = spectral_start(W, np.random.RandomState(0))
    assert_array_equal(side == side[0], block)


def test_transform_and_names_follow_the_views(topics):
    X, y = topics()
    model = PMID(n_core=10).fit(X, y)
    order = np.concatenate(model.views_)
    assert sorted(order) == list(range(40))
    assert_array_equal(model.transform(X).toarray(), X.toarray()[:, order])
    assert model.get_feature_names_out().tolist() == [f"x{i}" for i in order]


def test_sc_pmid_is_co_training_on_the_pmid_views():
    X, y, _ = planted(1, 400)
    few = np.where(np.arange(400) < 60, y, -1)
    model = SCPMID(measure="chi", n_core=20, splits=1).fit(X, few)
    plain = CoTraining(views=PMID("chi", n_core=20).fit(X, few).views_).fit(X, few)
    assert_allclose(model.predict_proba(X), plain.predict_proba(X))


def test_sc_pmid_checks_each_view_on_the_same_held_out_labels():
    # Two terms come together in half the documents, and tell the class. Two are always there.
    y, loud = np.arange(80) % 2, np.arange(80) // 2 % 2
    X = np.column_stack([loud + 9 * (y == 0) * loud, loud + 9 * y * loud, np.ones((80, 2))])
    model = SCPMID().fit(X, np.where(np.arange(80) < 40, y, -1))
    assert [view.tolist() for view in model.views_] == [[2, 3], [0, 1]]
    assert model.accuracy_.tolist() == [0.5, 0.75]
    assert model.diversity_["disagreement"] == 0.25


def test_sc_pmid_without_a_pool_or_with_one_label_a_class(topics):
    X, y = topics()
    assert_allclose(SCPMID().fit(X, y).predict_proba(X), WeightedNB().fit(X, y).predict_proba(X))
    model = SCPMID().fit(X, np.where(np.arange(120) < 3, y, -1))
    assert model.diversity_ is None
    assert model.score(X, y) > 0.8


def test_sc_pmid_and_the_random_baseline_share_their_defaults():
    ours, baseline = SCPMID().get_params(), CoTraining().get_params()
    assert {name for name in baseline if ours.get(name) != baseline[name]} == set()


def test_the_rest_can_be_dealt_by_chance():
    X, y, block = planted(1)
    model = PMID(n_core=10, rest="random").fit(X, y)
    rest = np.setdiff1d(model.views_[0], model.core_)
    assert set(block[rest]) == {0, 1}
    assert_array_equal(model.side_, PMID(n_core=10, rest="dependence").fit(X, y).side_)


def test_sc_pmid_takes_the_most_diverse_of_the_accurate_splits(topics):
    chosen = set()
    for seed in range(6):
        X, y = topics(length=8)
        X, codes = read_counts(X), np.where(np.arange(120) < 45, y, -1)
        model = SCPMID(n_core=10, rest="random", rounds=0, random_state=seed).fit(X, codes)
        learner = make_learner(WeightedNB(), X, 3)
        splits = PMID(n_core=10, rest="random", random_state=seed).partitions(learner, codes)
        trials = []
        for split in islice(splits, 4):
            accuracy, measures = assess([learner.on_columns(view) for view in split.views], codes)
            trials.append((min(accuracy), measures["dm"], split.views[0]))
        good = [trial for trial in trials if trial[0] >= 0.9 * max(t[0] for t in trials) - 1e-9]
        assert_array_equal(model.views_[0], max(good, key=lambda trial: trial[1])[2])
        chosen.add(model.choice_)
    assert len(chosen) > 1
