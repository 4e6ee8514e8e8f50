import numpy as np
import pytest
from numpy.testing import assert_allclose

from sectcs import TEFWA, TVDC, TVSC, WeightedNB
from sectcs.base import read_counts
from sectcs.classifiers.learner import make_learner
from sectcs.features.tefwa import candidate_views, view_weights
from sectcs.semi.two_views import accurate_pairs, most_diverse, predict_by_view


@pytest.fixture
def few(topics):
    X, y = topics(n=150, n_terms=100)
    return read_counts(X), np.where(np.arange(150) < 30, y, -1), y


def test_shared_scoring_gives_each_views_own_weights(few):
    X, _, y = few
    views = [*candidate_views(), TEFWA("chi", 9, combine="average"), TEFWA("ig", counts="tokens")]
    for view, weights in zip(views, view_weights(views, X, y, 3), strict=True):
        assert_allclose(weights, view.fit(X, y).weights_)


def test_a_fold_matches_the_plain_classifier_on_its_training_rows(few):
    X, codes, y = few
    views, plain = candidate_views(["chi", "mi"]), WeightedNB(weighting=None)
    says = predict_by_view(
        [make_learner(plain, X, 3)], views, codes, np.arange(20), np.arange(20, 150)
    )
    for view, said in zip(views, says[0], strict=True):
        expected = WeightedNB(weighting=None, view=view).fit(X[:20], y[:20]).predict(X[20:])
        assert said.tolist() == expected.tolist()


def test_held_out_labels_do_not_leak_into_the_views():
    rng = np.random.default_rng(0)
    noise = rng.poisson(0.1, (110, 2000))
    model = TVSC(candidates=candidate_views(["chi", "ig"], [50]), rounds=0)
    assert model.fit(noise, [0, 1] * 50 + [-1] * 10).accuracy_.max() < 0.65


def test_the_most_diverse_accurate_pair_is_chosen():
    spread = np.array([[9, 1, 2, 8], [1, 9, 3, 8], [2, 3, 9, 8], [8, 8, 8, 9]])
    for accuracy, pair in [
        ([[1, 0.95, 0.9, 0.5]], (1, 2)),
        ([[1, 0.2, 0.3, 0.1]], (0, 2)),  # never one view twice
        ([[1, 0, 0, 0], [0, 0.2, 0.2, 0.1]], (0, 2)),
    ]:
        assert most_diverse(accurate_pairs(np.array(accuracy), 0.9), spread) == pair


@pytest.mark.parametrize("kind", [TVSC, TVDC])
@pytest.mark.parametrize(("measure", "best"), [("dm", np.max), ("double_fault", np.min)])
def test_the_fitted_attributes_explain_the_choice(few, kind, measure, best):
    model = kind(measure=measure, rounds=0).fit(*few[:2])
    good = model.accuracy_ >= 0.97 * model.accuracy_.max(axis=1, keepdims=True) - 1e-9
    allowed = np.outer(*good) & ~(np.eye(42, dtype=bool) & (kind is TVSC))
    assert allowed[model.pair_]
    assert model.diversity_[measure][model.pair_] == best(model.diversity_[measure][allowed])
    a, b = (set(model.candidates_[i].fit(few[0][:30], few[2][:30]).kept_) for i in model.pair_)
    assert model.overlap_ == len(a & b) / len(a | b)
    assert np.array_equal(*model.accuracy_) == (kind is TVSC)


def test_with_one_label_a_class_views_are_judged_on_the_pool(few):
    X, _, y = few
    model = TVSC(rounds=0).fit(X, np.where(np.arange(150) < 3, y, -1))
    assert model.accuracy_.max() == 1  # the view that keeps every term
    assert model.diversity_["disagreement"][model.pair_] > 0


def test_views_grow_with_the_labelled_set(few):
    X, _, y = few
    codes, views = np.where(np.arange(150) < 3, y, -1), [TEFWA("chi"), TEFWA("df")]
    before, after = (TVSC(candidates=views, rounds=n).fit(X, codes).members_[0] for n in (0, 5))
    assert after.coef.any(axis=0).sum() > 1.5 * before.coef.any(axis=0).sum()
    assert not hasattr(views[0], "weights_")


def test_a_bad_candidate_is_refused(few):
    with pytest.raises(ValueError, match="k must be"):
        TVSC(candidates=[TEFWA(), TEFWA(k=-3)]).fit(*few[:2])
