"""What TSVM, the graph methods and the PMID estimators promise as scikit-learn estimators."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

from sectcs import PMID, SCPMID, TSVM, GraphClassifier

CLASSIFIERS = [
    *(GraphClassifier(method) for method in ("laplacian", "field", "mincut")),
    TSVM(),
    TSVM("progressive"),
    SCPMID(),
]
each = pytest.mark.parametrize("estimator", CLASSIFIERS, ids=repr)


@parametrize_with_checks(
    [GraphClassifier(), TSVM(), PMID(), SCPMID()],
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.fixture
def few(topics):
    X, y = topics(length=40)
    return X, np.where(np.arange(120) < 9, y, -1), y


@each
@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["art", "money", "体育", None], {}),
        ([1, 2, 3, np.nan], {}),
        ([-1, 1, 2, None], {}),
        ([-1, 1, 2, 9], {"unlabelled": 9}),
    ],
)
def test_labels_come_back_as_given(few, estimator, names, options):
    X, codes, y = few
    expected = clone(estimator).fit(X, codes).predict(X)
    model = clone(estimator).set_params(**options).fit(X, [names[c] for c in codes])
    assert model.classes_.tolist() == names[:3]
    assert model.predict(X).tolist() == [names[c] for c in expected]
    assert np.mean(expected == y) > 0.9


@each
def test_empty_documents_and_unseen_terms_give_probabilities(few, estimator):
    X, codes, _ = few
    X = sparse.block_diag([X, np.zeros((2, 1))], format="csr")
    model = clone(estimator).fit(X, [*codes, 0, -1])
    assert_allclose(model.predict_proba([[0] * 41, [0] * 40 + [5]]).sum(axis=1), 1)
    blank = clone(estimator).fit(np.zeros((4, 3)), [0, 1, -1, -1])
    assert_allclose(blank.predict_proba(np.eye(3)).sum(axis=1), 1)


@each
def test_the_input_is_left_alone(few, estimator):
    X, codes = sparse.csr_array(few[0], dtype=float), few[1]
    counts, labels = X.toarray(), codes.copy()
    clone(estimator).fit(X, codes).predict(X)
    assert_array_equal(X.toarray(), counts)
    assert_array_equal(codes, labels)


@pytest.mark.parametrize("estimator", [GraphClassifier(), TSVM(), PMID(), SCPMID()], ids=repr)
def test_no_label_or_one_class_is_refused(estimator):
    with pytest.raises(ValueError, match="No document has a label"):
        estimator.fit(np.eye(3), [None] * 3)
    with pytest.raises(ValueError, match="one class"):
        estimator.fit(np.eye(3), ["a", "a", None])


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (GraphClassifier, "method", "cut"),
        (GraphClassifier, "n_neighbours", 2.5),
        (GraphClassifier, "alpha", 1),
        (GraphClassifier, "alpha", 0),
        (TSVM, "method", "fast"),
        (TSVM, "C", 0),
        (TSVM, "pool_weight", np.nan),
        (TSVM, "rounds", -1),
        (TSVM, "shares", "equal"),
        (PMID, "measure", "ig"),
        (PMID, "n_core", 10**6),
        (PMID, "start", "best"),
        (SCPMID, "n_core", 1),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value}).fit(np.eye(2), [0, 1])
