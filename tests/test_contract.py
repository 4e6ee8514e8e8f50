"""What every estimator promises. A new one is added to a list here, and gets all of these tests."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks
from sklearn.utils.validation import check_is_fitted

import sectcs
from sectcs import (
    PMID,
    SCPMID,
    TEFWA,
    TSVM,
    TVDC,
    TVSC,
    AdaBoost,
    BoostVE,
    CoEM,
    Committee,
    CoTraining,
    DemocraticCoLearning,
    EMNaiveBayes,
    FewLabelClassifier,
    GraphClassifier,
    LabelledKFold,
    Rocchio,
    SelfTraining,
    SemiBoost,
    SemiBoostCR,
    TermWeighting,
    TextVectorizer,
    TriTraining,
    TwoLearners,
    WeightedNB,
)
from sectcs.base import CountClassifier
from sectcs.classifiers.knn import SimilarityKNN
from sectcs.classifiers.rules import DecisionRules
from sectcs.classifiers.svm import LinearSVM
from sectcs.evaluation.fitting import fit_on

SELF_LABELLING = [
    SelfTraining(),
    CoTraining(),
    TwoLearners(),
    TriTraining(),
    DemocraticCoLearning(),
    TVSC(),
    TVDC(),
    SCPMID(),
]
POOL_BOOSTING = [SemiBoost(rounds=3), SemiBoostCR(rounds=3)]
BOOSTING = [AdaBoost(rounds=4), BoostVE(rounds=4)]
WRAPPERS = [*SELF_LABELLING, *POOL_BOOSTING, *BOOSTING, Committee(rule="adaptive")]
ON_NAIVE_BAYES = [EMNaiveBayes(), CoEM(), *SELF_LABELLING]
PLAIN = [WeightedNB(), WeightedNB(view=TEFWA()), Rocchio(), SimilarityKNN(), DecisionRules()]
CHECKED = [*PLAIN, LinearSVM(), EMNaiveBayes(), CoEM(), TSVM(), GraphClassifier(), *WRAPPERS]
ALL = [*CHECKED, TSVM("progressive"), GraphClassifier("field"), GraphClassifier("mincut")]
SEMI_SUPERVISED = [model for model in ALL if hasattr(model, "unlabelled")]


def over(models):
    return pytest.mark.parametrize("model", models, ids=repr)


def on(model, base):
    """Return a quick copy of a wrapper, with another base classifier."""
    if isinstance(model, Committee):
        return clone(model).set_params(estimators=[base, Rocchio()])
    model = clone(model).set_params(estimator=base, rounds=2)
    if isinstance(model, TVSC):
        model.set_params(candidates=[TEFWA("ig"), TEFWA("chi", 0.5)])
    return model


def hide(y, keep=30):
    return np.where(np.arange(len(y)) < keep, y.astype(object), None)


@pytest.fixture(scope="module")
def few(topics):
    """Three labels per class, among so many terms that the labels alone miss most of them."""
    X, y = topics(n=450, n_terms=400, length=22)
    return X, hide(y, 9), y


def test_every_public_classifier_of_counts_is_listed():
    public = [getattr(sectcs, name) for name in sectcs.__all__]
    kinds = {
        each for each in public if isinstance(each, type) and issubclass(each, CountClassifier)
    }
    assert kinds <= set(map(type, ALL))


@parametrize_with_checks([*CHECKED, PMID()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@over(ALL)
def test_labels_come_back_as_given_and_missing_ones_are_no_class(model, topics):
    X, y = topics(n=60, length=60)
    expected = clone(model).fit(X, hide(y)).predict(X)
    assert np.mean(expected == y) > 0.8
    codes = np.where(np.arange(60) < 30, y, -1)
    for names in [["art", "money", "体育", None], ["a", "b", "c", pd.NA], [-1, 1, 2, np.nan]]:
        labels = [names[code] for code in codes]
        fitted = clone(model).fit(X, labels)
        assert fitted.classes_.tolist() == names[:3]
        assert fitted.predict(X).tolist() == [names[code] for code in expected]
        assert fitted.score(X, labels) == np.mean(expected[:30] == y[:30])


@over(SEMI_SUPERVISED)
def test_minus_one_or_a_named_label_can_mark_the_pool(model, topics):
    X, y = topics(n=60)
    expected = clone(model).fit(X, hide(y)).predict_proba(X)
    for mark, options in [(-1, {}), (9, {"unlabelled": 9})]:
        fitted = clone(model).set_params(**options).fit(X, np.where(np.arange(60) < 30, y, mark))
        assert_array_equal(fitted.predict_proba(X), expected)


@over([*ALL, PMID()])
def test_no_label_or_one_class_is_refused(model):
    with pytest.raises(ValueError, match="No document has a label"):
        clone(model).fit(np.eye(3), [None] * 3)
    with pytest.raises(ValueError, match="one class, 'a'"):
        clone(model).fit(np.eye(3), ["a", "a", None])


@over(ALL)
@pytest.mark.parametrize("labelled", [3, 4, 30])
def test_empty_and_lonely_documents_get_probabilities(model, labelled, topics):
    X, y = topics(n=60)
    X = sparse.block_diag([X, [[5, 0], [0, 0]]], format="csr")
    fitted = clone(model).fit(X, hide(np.r_[y, 0, 0], labelled))
    proba = fitted.predict_proba(np.vstack([X.toarray(), np.eye(42)[-1]]))
    assert_allclose(proba.sum(axis=1), 1)
    assert_array_equal(proba[:60].round(9).argmax(axis=1), fitted.predict(X[:60]))


@over(ALL)
def test_a_corpus_with_next_to_no_terms_still_fits(model):
    one_term = [] if isinstance(model, SCPMID) else [np.ones((3, 1))]  # PMID needs two
    for X in [np.zeros((3, 2)), np.eye(3), *one_term]:
        assert_allclose(clone(model).fit(X, [0, 1, None]).predict_proba(X).sum(axis=1), 1)


@over(ALL)
def test_a_fit_is_repeatable_and_leaves_its_input_alone(model, few):
    X = sparse.csr_array(few[0][:90], dtype=float)
    labels = few[1][:90].copy()
    first = clone(model).fit(X, labels)
    again = pickle.loads(pickle.dumps(clone(model).fit(X, labels)))
    assert_array_equal(first.predict_proba(X), again.predict_proba(X))
    assert_array_equal(X.toarray(), few[0][:90].toarray())
    assert_array_equal(labels, few[1][:90])


@over(ALL)
def test_a_refit_keeps_nothing_of_the_last_fit(model, topics):
    X, y = topics(n=60)
    refitted = clone(model).fit(X, hide(y)).fit(X[:30, :25], y[:30])
    fresh = clone(model).fit(X[:30, :25], y[:30])
    assert vars(refitted).keys() == vars(fresh).keys()
    assert_array_equal(refitted.predict_proba(X[:, :25]), fresh.predict_proba(X[:, :25]))


def test_analysing_a_text_does_not_make_a_vectorizer_look_fitted():
    vectorizer = TextVectorizer()
    assert vectorizer.analyse("Late goal") == ["late", "goal"]
    assert vars(vectorizer) == vars(TextVectorizer())
    with pytest.raises(NotFittedError):
        check_is_fitted(vectorizer)


@over([*POOL_BOOSTING, *BOOSTING, EMNaiveBayes(), SelfTraining(), Committee(rule="adaptive")])
def test_the_order_of_the_columns_does_not_matter(model, topics):
    X, y = topics(length=6)
    moved = X[:, np.random.default_rng(0).permutation(X.shape[1])]
    expected = clone(model).fit(X, hide(y)).predict(X)
    assert_array_equal(clone(model).fit(moved, hide(y)).predict(moved), expected)


@over(ALL)
def test_cross_validation_never_scores_unlabelled_rows(model, topics):
    X, y = topics(n=180, length=60)
    assert cross_val_score(model, X, hide(y, 90), cv=LabelledKFold(2)).min() > 0.8


@over(ON_NAIVE_BAYES)
def test_the_pool_helps(model, few):
    X, labels, y = few
    fitted = clone(model).fit(X, labels)
    assert fitted.history_
    assert fitted.score(X, y) > WeightedNB().fit(X[:9], y[:9]).score(X, y) + 0.02


@over([*ON_NAIVE_BAYES, *POOL_BOOSTING])
def test_no_pool_gives_the_supervised_model(model, few):
    X, _, y = few
    fitted = clone(model).fit(X[:20], y[:20])
    assert_allclose(fitted.predict_proba(X), WeightedNB().fit(X[:20], y[:20]).predict_proba(X))
    assert fitted.history_ == []


@over(SEMI_SUPERVISED)
def test_a_search_or_a_pipeline_sees_the_pool_as_the_bare_method_does(model, few):
    X = few[0][:90]
    labels = few[1][:90]
    expected = fit_on(model, X, labels).predict_proba(X)
    search = GridSearchCV(make_pipeline(TermWeighting("tf"), model), {}, cv=2)
    assert_allclose(fit_on(search, X, labels).predict_proba(X), expected)


@over(WRAPPERS)
@pytest.mark.parametrize(
    "base",
    [
        Rocchio(),
        LinearSVM(),
        SimilarityKNN(5),
        DecisionTreeClassifier(max_depth=4, max_features=0.5),
        make_pipeline(TermWeighting(), RidgeClassifier()),
    ],
    ids=["Rocchio", "SVM", "kNN", "tree", "pipeline"],
)
def test_any_classifier_serves_and_the_seed_fixes_the_result(model, base, topics):
    X, y = topics()
    first, again = (on(model, base).fit(X, hide(y, 60)) for _ in range(2))
    assert first.score(X, y) > 0.7
    assert_array_equal(first.predict_proba(X), again.predict_proba(X))


@over(WRAPPERS)
@pytest.mark.parametrize("base", [LogisticRegression(), GaussianNB()], ids=repr)
def test_signed_dense_vectors_serve_if_the_base_takes_them(model, base):
    rng = np.random.default_rng(0)
    y = np.arange(150) % 3
    X = rng.normal(size=(3, 24))[y] + rng.normal(size=(150, 24)) - 2
    fitted = on(model, base).fit(X[:120], hide(y[:120]))
    assert fitted.score(X[120:], y[120:]) > 0.9
    assert fitted.member_predictions(X[120:]).shape[1] == 30
    with pytest.raises(ValueError, match="Negative values"):
        clone(model).fit(X, hide(y))


def as_texts(X):
    words = np.array([f"w{term:03}" for term in range(X.shape[1])])
    return [" ".join(words.repeat(row)) for row in X.toarray()]


@over(WRAPPERS)
def test_a_pipeline_as_the_base_takes_raw_text_and_loses_no_safeguard(model, topics):
    X, y = topics(length=8)
    texts = as_texts(X)
    inside = on(model, make_pipeline(TextVectorizer(), WeightedNB())).fit(texts, hide(y))
    if not hasattr(model, "unlabelled"):  # it counts the labelled texts only
        counts = TextVectorizer().fit(texts[:30]).transform(texts)
    else:
        counts = TextVectorizer().fit_transform(texts)
    outside = on(model, WeightedNB()).fit(counts, hide(y))
    assert_allclose(inside.predict_proba(texts), outside.predict_proba(counts))

    theirs = on(model, make_pipeline(TfidfVectorizer(), LogisticRegression(C=10)))
    assert theirs.fit(pd.Series(texts), hide(y)).score(texts, y) > 0.8


def test_a_base_that_reads_text_itself_serves_wherever_no_view_is_needed(topics):
    X, y = topics(n=45)
    texts = as_texts(X)
    search = GridSearchCV(make_pipeline(TfidfVectorizer(), LogisticRegression()), {}, cv=2)
    for model in SelfTraining(), SemiBoostCR(), AdaBoost(), Committee(rule="dynamic"):
        assert on(model, search).fit(texts, hide(y)).score(texts, y) > 0.8
    for model in CoTraining(), TVSC(), SCPMID(), BoostVE():
        with pytest.raises(ValueError, match="starts with a vectorizer"):
            on(model, FewLabelClassifier()).fit(texts, hide(y))


class SameNB(WeightedNB):
    pass


@over(WRAPPERS)
@pytest.mark.parametrize("base", [SameNB(), WeightedNB(view=TEFWA("df", p=0))], ids=repr)
def test_a_subclass_or_a_view_that_changes_nothing_changes_nothing(model, base, topics):
    """So neither switches off `pool_weight`, `balance` or `leave_one_out`."""
    X, y = topics(length=5)
    y = np.where(np.arange(120) < 10, 0, y)
    expected = on(model, WeightedNB()).fit(X, hide(y)).predict_proba(X)
    assert_allclose(on(model, base).fit(X, hide(y)).predict_proba(X), expected, atol=1e-12)


class ContraryFormula(WeightedNB):
    def formula(self, sums, sizes, s):
        coef, intercept = super().formula(sums, sizes, s)
        return -coef, intercept


class ContraryProbabilities(WeightedNB):
    def predict_proba(self, X):
        return 1 - super().predict_proba(X)


@over([SelfTraining(rounds=0), AdaBoost(rounds=1), SemiBoostCR(rounds=0)])
@pytest.mark.parametrize("base", [ContraryFormula(), ContraryProbabilities()], ids=repr)
def test_no_shortcut_passes_over_what_a_subclass_changes(model, base, topics):
    X, y = topics(n_classes=2)
    assert clone(model).set_params(estimator=base).fit(X, hide(y)).score(X, y) < 0.1


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (EMNaiveBayes, "alpha", 0),
        (EMNaiveBayes, "pool_weight", np.nan),
        (EMNaiveBayes, "sharpness", -1),
        (EMNaiveBayes, "tol", "small"),
        (CoEM, "views", [[0], [7]]),
        (SelfTraining, "rounds", 2.5),
        (SelfTraining, "per_round", 0),
        (SelfTraining, "threshold", 75),
        (SelfTraining, "shares", "equal"),
        (SelfTraining, "shares", {0: 1}),
        (CoTraining, "pool_size", 0),
        (CoTraining, "views", [[0], [7]]),
        (CoTraining, "views", [[0], [1], [2]]),
        (CoTraining, "views", [[0], slice(0)]),
        (CoTraining, "views", "random"),
        (DemocraticCoLearning, "others", [WeightedNB()]),
        (TVSC, "measure", "kappa"),
        (TVSC, "tolerance", 2),
        (TVDC, "candidates", [TEFWA()]),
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
        (PMID, "rest", "first"),
        (SCPMID, "n_core", 1),
        (SCPMID, "splits", 0),
        (SCPMID, "tolerance", 2),
        (BoostVE, "emphasis", -1),
        (SemiBoostCR, "learning_rate", 0),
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
@pytest.mark.parametrize("last", [None, 1], ids=["pool", "no pool"])
def test_a_bad_parameter_is_named(kind, name, value, last):
    with pytest.raises(ValueError, match=f"{name} must"):
        kind(**{name: value}).fit(np.eye(3), [0, 1, last])
