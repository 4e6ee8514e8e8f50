import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import LinearSVC

from sectcs import TermWeighting
from sectcs.base import read_counts
from sectcs.classifiers.learner import make_learner
from sectcs.classifiers.svm import LinearSVM


def test_it_solves_the_problem_of_linear_svc(topics):
    X, y = topics(length=6)
    rows = TermWeighting().fit_transform(X)
    expected = LinearSVC(C=2, tol=1e-9).fit(rows, y).decision_function(rows)
    member = LinearSVM(2, sharpness=3, tol=1e-7).fit(X, y).linear_form()
    assert_allclose(member.scores(X), 3 * expected, atol=1e-4)


def test_a_view_weighs_the_columns_in_training_and_in_scoring(topics):
    X, y = topics(length=6)
    s = np.arange(X.shape[1]) % 3 / 2
    rows = TermWeighting().fit_transform(X).toarray() * s
    expected = LinearSVC(tol=1e-9).fit(rows, y).decision_function(rows)
    learner = make_learner(LinearSVM(sharpness=1, tol=1e-7), read_counts(X), 3)
    assert_allclose(learner.fit(y, term_weight=s).scores(X), expected, atol=1e-4)


def test_a_cost_of_zero_is_refused():
    with pytest.raises(ValueError, match="C and sharpness must"):
        LinearSVM(0).fit(np.eye(2), [0, 1])
