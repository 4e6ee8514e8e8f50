"""What every ensemble promises as a scikit-learn estimator."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from sectcs import AdaBoost, BoostVE, Committee, Rocchio, SemiBoost, SemiBoostCR, TermWeighting
from sectcs.classifiers.knn import SimilarityKNN
from sectcs.evaluation.folds import LabelledKFold

MODELS = [
    AdaBoost(rounds=4),
    BoostVE(rounds=4),
    Committee(rule="adaptive"),
    SemiBoost(rounds=3),
    SemiBoostCR(rounds=3),
]
each = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


@parametrize_with_checks(MODELS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def hide(y, keep=30):
    return np.where(np.arange(len(y)) < keep, y.astype(object), None)


@each
@pytest.mark.parametrize("names", [[1, 2], ["art", "体育"], [-1, 1]])
def test_labels_come_back_as_given_and_missing_ones_are_no_class(model, names, topics):
    X, y = topics(n_classes=2, length=6)
    expected = np.array(names)[clone(model).fit(X, hide(y)).predict(X)]
    fitted = clone(model).fit(X, hide(np.array(names)[y]))
    assert fitted.classes_.tolist() == names
    assert_array_equal(fitted.predict(X), expected)
    assert fitted.score(X, np.array(names)[y]) > 0.8


@each
def test_the_order_of_the_columns_does_not_matter(model, topics):
    X, y = topics(length=6)
    moved = X[:, np.random.default_rng(0).permutation(X.shape[1])]
    expected = clone(model).fit(X, hide(y)).predict(X)
    assert_array_equal(clone(model).fit(moved, hide(y)).predict(moved), expected)


@each
@pytest.mark.parametrize("labelled", [3, 4, 30])
def test_empty_and_lonely_documents_get_probabilities(model, labelled, topics):
    X, y = topics()
    X = sparse.block_diag([X, [[5, 0], [0, 0]]], format="csr")
    fitted = clone(model).fit(X, hide(np.r_[y, 0, 0], labelled))
    proba = pickle.loads(pickle.dumps(fitted)).predict_proba(X)
    assert_allclose(proba.sum(axis=1), 1)
    assert_array_equal(proba[:-2].argmax(axis=1), fitted.predict(X)[:-2])


@each
def test_a_corpus_with_no_terms_at_all_still_fits(model):
    X = np.zeros((8, 3))
    assert_allclose(clone(model).fit(X, [0, 1] * 3 + [None] * 2).predict_proba(X).sum(axis=1), 1)


@each
def test_one_class_is_refused(model, topics):
    with pytest.raises(ValueError, match="one class"):
        clone(model).fit(topics()[0], ["a"] * 60 + [None] * 60)


@each
def test_cross_validation_never_scores_unlabelled_rows(model, topics):
    X, y = topics()
    assert cross_val_score(model, X, hide(y), cv=LabelledKFold(3)).min() > 0.8


@each
@pytest.mark.parametrize(
    "base",
    [
        Rocchio(),
        SimilarityKNN(5),
        DecisionTreeClassifier(max_depth=4, max_features=0.5),
        make_pipeline(TermWeighting(), RidgeClassifier()),
    ],
    ids=["Rocchio", "kNN", "tree", "pipeline"],
)
def test_any_classifier_serves_and_the_seed_fixes_the_result(model, base, topics):
    X, y = topics(length=10)
    given = {"estimators": [base]} if isinstance(model, Committee) else {"estimator": base}
    first, again = (clone(model).set_params(**given).fit(X, hide(y, 60)) for _ in range(2))
    assert first.score(X, y) > 0.7
    assert_array_equal(first.predict_proba(X), again.predict_proba(X))


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (AdaBoost, "rounds", 0),
        (AdaBoost, "algorithm", "M2"),
        (AdaBoost, "learning_rate", 0),
        (BoostVE, "learning_rate", "0.1"),
        (BoostVE, "views", ["chi"]),
        (BoostVE, "views", 3),
        (Committee, "rule", "vote"),
        (Committee, "estimators", []),
        (Committee, "estimators", Rocchio()),
        (Committee, "folds", 1),
        (SemiBoost, "sample", 2),
        (SemiBoost, "neighbours", 0),
        (SemiBoostCR, "confidence", "margin"),
        (SemiBoostCR, "high", -0.1),
        (SemiBoostCR, "low", np.nan),
        (SemiBoostCR, "rounds", 2.5),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value, topics):
    with pytest.raises(ValueError, match=f"{name} must be"):
        kind(**{name: value}).fit(*topics())
