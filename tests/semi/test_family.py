"""What EM and every self-labelling estimator promise."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from sectcs import (
    TEFWA,
    TVDC,
    TVSC,
    CoEM,
    CoTraining,
    DemocraticCoLearning,
    EMNaiveBayes,
    SelfTraining,
    TriTraining,
    WeightedNB,
)
from sectcs.semi.two_learners import TwoLearners

WRAPPERS = [SelfTraining, CoTraining, TwoLearners, TriTraining, DemocraticCoLearning, TVSC, TVDC]
KINDS = [EMNaiveBayes, CoEM, *WRAPPERS]
each = pytest.mark.parametrize("kind", KINDS)


@parametrize_with_checks(
    [kind() for kind in KINDS],
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def few(topics):
    """Three labels a class, among so many terms that the labels alone miss most of them."""
    X, y = topics(n=450, n_terms=400, length=22)
    return X, np.where(np.arange(450) < 9, y, -1), y


@each
def test_the_pool_helps(few, kind):
    X, codes, y = few
    before = WeightedNB().fit(X[:9], y[:9]).score(X, y)
    model = kind().fit(X, codes)
    assert model.history_
    assert model.score(X, y) > before + 0.02


@each
def test_no_pool_gives_the_supervised_model(few, kind):
    X, _, y = few
    model = kind().fit(X[:20], y[:20])
    assert_allclose(model.predict_proba(X), WeightedNB().fit(X[:20], y[:20]).predict_proba(X))
    assert model.history_ == []


@each
def test_labels_come_back_as_given(few, kind):
    X, codes = few[0][:90], few[1][:90]
    expected = kind().fit(X, codes).predict(X)
    for names, options in [
        (["art", "money", "体育", None], {}),
        (["a", "b", "c", pd.NA], {}),
        ([1, 2, 3, np.nan], {}),
        ([-1, 1, 2, None], {}),
        (["a", "b", "c", "?"], {"unlabelled": "?"}),
    ]:
        model = kind(**options).fit(X, [names[c] for c in codes])
        assert model.classes_.tolist() == names[:3]
        assert model.predict(X).tolist() == [names[c] for c in expected]


@each
def test_strange_documents_get_probabilities(few, kind):
    X = sparse.block_diag([few[0][:60], np.zeros((2, 1))], format="csr")
    strange = np.zeros((2, 401))
    strange[1, -1] = 5
    model = kind().fit(X, [*few[1][:60], 0, -1])
    assert_allclose(model.predict_proba(strange).sum(axis=1), 1)
    for X in np.zeros((3, 2)), np.ones((3, 1)), np.eye(3):
        assert_allclose(kind().fit(X, [0, 1, -1]).predict_proba(X).sum(axis=1), 1)


@each
def test_a_fit_is_repeatable_and_leaves_its_input_alone(few, kind):
    X, codes = sparse.csr_array(few[0][:90], dtype=float), few[1][:90].copy()
    model = kind().fit(X, codes)
    again = pickle.loads(pickle.dumps(clone(model).fit(X, codes)))
    assert_array_equal(model.predict_proba(X), again.predict_proba(X))
    assert_array_equal(X.toarray(), few[0][:90].toarray())
    assert_array_equal(codes, few[1][:90])


@pytest.mark.parametrize("kind", WRAPPERS)
@pytest.mark.parametrize(
    "base", [LinearSVC(C=0.01, random_state=0), KNeighborsClassifier(1, metric="cosine")], ids=str
)
def test_any_classifier_serves_as_the_base(topics, kind, base):
    X, y = topics(n=60, length=60)
    options = {"candidates": [TEFWA("ig"), TEFWA("chi", 0.5)]} if issubclass(kind, TVSC) else {}
    model = kind(base, rounds=2, **options).fit(X, np.where(np.arange(60) < 9, y, -1))
    assert model.score(X, y) > 0.9


@each
def test_no_label_or_one_class_is_refused(kind):
    with pytest.raises(ValueError, match="No document has a label"):
        kind().fit(np.eye(3), [None] * 3)
    with pytest.raises(ValueError, match="one class"):
        kind().fit(np.eye(3), ["a", "a", None])


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (EMNaiveBayes, "alpha", 0),
        (EMNaiveBayes, "pool_weight", np.nan),
        (EMNaiveBayes, "sharpness", -1),
        (EMNaiveBayes, "tol", "small"),
        (SelfTraining, "rounds", 2.5),
        (SelfTraining, "per_round", 0),
        (SelfTraining, "threshold", 75),
        (SelfTraining, "shares", "equal"),
        (SelfTraining, "shares", {0: 1}),
        (CoTraining, "pool_size", 0),
        (CoTraining, "views", [[0], [7]]),
        (CoTraining, "views", [[0], [1], [2]]),
        (CoTraining, "views", "random"),
        (DemocraticCoLearning, "others", [WeightedNB()]),
        (TVSC, "measure", "kappa"),
        (TVSC, "tolerance", 2),
        (TVDC, "candidates", [TEFWA()]),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value}).fit(np.eye(3), [0, 1, -1])
