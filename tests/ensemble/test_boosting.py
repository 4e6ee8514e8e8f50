import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from sectcs import TEFWA, AdaBoost, BoostVE, WeightedNB
from sectcs.ensemble.boosting import Surface
from sectcs.ensemble.boostve import least_z

seeds, classes = st.integers(0, 10**6), st.sampled_from([2, 2, 3, 7])
rates = st.sampled_from([0.1, 0.5, 1])


def replay(model, X, y):
    """Recompute each round's error, disagreement and Z from the members' real predictions."""
    said, D, K = model.member_predictions(X), np.full(len(y), 1 / len(y)), len(model.classes_)
    for t, record in enumerate(model.history_):
        v = np.zeros(len(y))
        if getattr(model, "entropy", False) and t >= 2:
            v = entropy([(said[:t] == c).sum(axis=0) for c in range(K)]) / np.log(min(K, t))
        u = np.where(said[t] == y, 1, -1)
        moved = D * np.exp(-u * (record["a"] * (1 - v) + record["b"] * v))
        delta = D @ (said[:t] != said[t]).mean(axis=0) if t else 0
        yield {"error": D[u < 0].sum(), "diversity": delta, "Z": moved.sum()}
        D = moved / moved.sum()


@given(seed=seeds, n_classes=classes, rate=rates, switches=st.tuples(*[st.booleans()] * 4))
def test_training_error_never_exceeds_the_product_of_the_z(topics, seed, n_classes, rate, switches):
    X, y = topics(70, n_classes, 25, 5, seed)
    options = dict(zip(["views", "entropy", "diversity", "leave_one_out"], switches, strict=True))
    model = BoostVE(rounds=8, learning_rate=rate, **options).fit(X, y)
    history, real = pd.DataFrame(model.history_), pd.DataFrame(replay(model, X, y))
    errors = [np.mean(predicted != y) for predicted in model.staged_predict(X)]
    assert_allclose(history.training_error, errors)
    assert_allclose(history.bound, history.Z.cumprod())
    assert (errors <= real.Z.cumprod() + 1e-9).all()
    assert (real.Z.cumprod() <= history.bound + 1e-7).all()
    if not model.leave_one_out:
        assert_allclose(history[real.columns], real, atol=1e-7)


@given(seed=seeds, n_classes=classes, algorithm=st.sampled_from(["M1", "SAMME"]), rate=rates)
def test_the_bound_holds_for_resampling_and_samme(topics, seed, n_classes, algorithm, rate):
    X, y = topics(70, n_classes, 25, 5, seed)
    model = AdaBoost(rounds=6, algorithm=algorithm, learning_rate=rate, resample=True).fit(X, y)
    assert 1 - model.score(X, y) <= pd.DataFrame(replay(model, X, y)).Z.prod() + 1e-9
    assert 1 - model.score(X, y) <= model.history_[-1]["bound"] + 1e-9


@given(seed=seeds, n_classes=classes, rate=rates)
def test_the_least_z_is_at_most_adaboosts(topics, seed, n_classes, rate):
    model = BoostVE(rounds=8, learning_rate=rate).fit(*topics(90, n_classes, 25, 6, seed))
    for record, surface in zip(model.history_, model.surfaces_, strict=True):
        if 0 < (e := record["error"]) < 0.5 and record["step"]:
            start, root = np.log((1 - e) / e) / 2, np.sqrt(e * (1 - e))
            gap = surface.wrong @ surface.v / e - surface.right @ surface.v / (1 - e)
            assert_allclose(surface.gradient(start, start), [-root * gap, root * gap], atol=1e-9)
            assert record["least_Z"] <= 2 * root + 1e-12
            assert abs(gap) < 1e-3 or record["least_Z"] < 2 * root
            grid = np.linspace(0, 2 * start, 5)
            assert record["least_Z"] <= min(surface.Z(a, b) for a in grid for b in grid) + 1e-9
            a, b = least_z(surface, start)
            assert (np.diff([surface.Z(s * a, s * b) for s in np.linspace(0, 1, 6)]) <= 1e-9).all()
            assert record["step"] == pytest.approx(rate + (1 - rate) * record["diversity"])


def test_the_worked_surface():
    surface = Surface(np.array([0, 1]), np.array([0.45, 0.3]), np.array([0.05, 0.2]))
    assert_allclose(least_z(surface, np.log(3) / 2), [np.log(9) / 2, np.log(1.5) / 2], atol=1e-6)


@given(seed=seeds, n_classes=classes, rate=rates, left_out=st.booleans())
def test_with_its_switches_off_boostve_is_m1(topics, seed, n_classes, rate, left_out):
    X, y = topics(70, n_classes, 25, 6, seed)
    shared = {"rounds": 6, "learning_rate": rate, "leave_one_out": left_out}
    off = BoostVE(views=False, entropy=False, diversity=False, **shared).fit(X, y)
    m1 = AdaBoost(algorithm="M1", **shared).fit(X, y)
    assert off.history_ == m1.history_
    assert_array_equal(off.predict_proba(X), m1.predict_proba(X))


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("rate", [0.3, 1])
@pytest.mark.parametrize("base", ["tree", "NB"])
def test_samme_equals_scikit_learns(topics, n_classes, rate, base):
    X, y = topics(300, n_classes, 15, 6)
    X = X.toarray() + np.random.default_rng(0).random(X.shape)  # no ties between splits
    mine = theirs = DecisionTreeClassifier(max_depth=2, min_samples_leaf=20)
    if base == "NB":
        mine, theirs = WeightedNB(weighting=None), MultinomialNB(alpha=1 / len(y))
    ours = AdaBoost(mine, rounds=8, algorithm="SAMME", learning_rate=rate, leave_one_out=False)
    peer = AdaBoostClassifier(theirs, n_estimators=8, learning_rate=rate, random_state=0).fit(X, y)
    history = pd.DataFrame(ours.fit(X, y).history_)
    assert_allclose(history.error, peer.estimator_errors_[: len(history)])
    assert_allclose(2 * history.confidence, peer.estimator_weights_[: len(history)])
    assert_array_equal(list(ours.staged_predict(X)), list(peer.staged_predict(X)))


@given(seed=seeds, n_classes=classes, length=st.sampled_from([1, 5, 40]))
def test_one_round_is_the_base_learner(topics, seed, n_classes, length):
    X, y = topics(90, n_classes, 25, length, seed)
    expected = WeightedNB().fit(X[:50], y[:50]).predict(X)
    for model in (BoostVE(), AdaBoost(), AdaBoost(algorithm="SAMME", resample=True)):
        assert_array_equal(model.set_params(rounds=1).fit(X[:50], y[:50]).predict(X), expected)


def test_the_views_are_taken_in_turn(topics):
    X, y = topics(length=5)
    views = [TEFWA("chi", 20), TEFWA("ig", 25, 0)]
    model = BoostVE(rounds=3, views=views).fit(X, y)
    assert [record["view"] for record in model.history_] == [0, 1, 0]
    assert [np.count_nonzero(member.term_weight) for member in model.members_] == [20, 25, 20]
    expected = WeightedNB(view=views[0]).fit(X, y).predict(X)
    assert_array_equal(model.member_predictions(X)[0], expected)


@pytest.mark.parametrize("kind", [AdaBoost, BoostVE])
def test_a_perfect_member_ends_the_run_and_a_useless_one_decides_alone(kind, topics):
    X, y = topics()
    perfect = kind(DecisionTreeClassifier()).fit(X, y)
    assert len(perfect.members_) == 1
    assert perfect.score(X, y) == 1
    useless = kind(DummyClassifier(strategy="constant", constant=2)).fit(X, y)
    assert [record["bound"] for record in useless.history_] == [pytest.approx(1)]
    assert set(useless.predict(X)) == {2}
    assert np.isfinite([perfect.predict_proba(X), useless.predict_proba(X)]).all()


def test_a_useless_view_is_passed_over(topics):
    model = BoostVE(rounds=4, views=[TEFWA("mi", 1), None]).fit(*topics(200, 5, length=8))
    assert [record["view"] for record in model.history_] == [1, 1]


@pytest.mark.parametrize(
    "model",
    [
        AdaBoost(algorithm="SAMME", learning_rate=1, resample=True, leave_one_out=False),
        AdaBoost(algorithm="SAMME", learning_rate=1),
        AdaBoost(DecisionTreeClassifier(max_depth=5), learning_rate=1),
        BoostVE(leave_one_out=False),
        BoostVE(learning_rate=1),
    ],
)
def test_500_rounds_on_conflicting_duplicates_stay_finite(model, topics):
    X, y = topics(60, 6, length=12)
    X, y = X[np.r_[:60, :4]], np.r_[y, y[:4] + 1]
    history = pd.DataFrame(model.set_params(rounds=500).fit(X, y).history_)
    assert np.isfinite(history).all(axis=None)
    assert (history.training_error <= history.bound).all()
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_emphasis_weighs_a_member_towards_the_disputed_documents(topics):
    X, y = topics(length=4)
    model = BoostVE(WeightedNB(weighting=None), rounds=3, views=False, emphasis=2)
    model.set_params(leave_one_out=False, learning_rate=0.5).fit(X, y)
    said = model.member_predictions(X)
    v = said[0] != said[1]
    assert v.any()
    margin = model.confidences_[:2, 0] @ np.where(said[:2] == y, 1, -1)
    weight = np.exp(2 * v - margin)
    expected = WeightedNB(weighting=None).fit(X, y, weight / weight.mean()).predict_proba(X)
    assert_allclose(model.members_[2].proba(X), expected)
