"""A learner: a classifier and its documents, to be fitted again and again on changing labels."""

from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from sectcs.arrays import Array, Sparse, best_class, class_sizes, class_sums, scaled, take_rows
from sectcs.base import is_text
from sectcs.classifiers.inputs import as_counts, is_counts, vectorised
from sectcs.classifiers.member import Features, FittedMember, LinearMember, Member, viewed
from sectcs.classifiers.warm_svm import WarmSVM
from sectcs.features.tefwa import TEFWA
from sectcs.features.weighting import TermWeighting


class Learner:
    """Fits a fresh copy of any classifier. `make_learner` chooses a quicker kind where it can."""

    takes_priors = False
    view: TEFWA | None = None  # scores the terms anew from the labels of each fit

    def __init__(
        self, estimator: Any, X: Any, n_classes: int, steps: list[Any], columns: Array | None = None
    ) -> None:
        self.estimator = estimator
        self.X = X  # what the `steps` and the `columns` have made of the documents
        self.n_classes = n_classes
        self.steps = steps
        self.columns = columns
        self.takes_weights = has_fit_parameter(estimator, "sample_weight")
        self.view_power = getattr(estimator, "view_power", 1)

    @cached_property
    def features(self) -> Features:
        return Features(self.steps, self.columns)

    @cached_property
    def rows(self) -> Any:
        """The documents as the members read them."""
        weighting = self.features.weighting
        return self.X if weighting is None else weighting.apply(self.X)

    @cached_property
    def counts(self) -> Sparse:
        """The documents as term counts, from which priors and views are worked out."""
        return as_counts(self.X)[1]

    def fit(
        self,
        codes: Array,
        weight: Array | None = None,
        *,
        copies: Array | None = None,
        term_weight: Array | None = None,
        priors: Array | None = None,
    ) -> Member:
        """Fit on the documents not coded -1.

        Parameters
        ----------
        codes, weight, copies : ndarray of shape (n_documents,)
            Each document's class, its weight, and how often it is drawn.
        term_weight : ndarray of shape (n_terms,)
            A fixed view, in place of `view`.
        priors : ndarray of shape (n_classes,)
            A learner that `takes_priors` fits as if all classes were of one size, then sets these.
        """
        known = np.flatnonzero(codes >= 0)
        if copies is not None:
            known = known.repeat(copies[known])
        if weight is not None:
            weight = weight[known]
        if term_weight is None and self.view is not None:
            term_weight = self.weights_of(self.view, known, codes[known]) ** self.view_power
        return self._fit(known, codes[known], weight, term_weight, priors)

    def _fit(
        self,
        known: Array,
        codes: Array,
        weight: Array | None,
        term_weight: Array | None,
        priors: Array | None,
    ) -> Member:
        options = {} if weight is None else {"sample_weight": weight}
        rows = viewed(take_rows(self.rows, known), term_weight)
        model = clone(self.estimator).fit(rows, codes, **options)
        return FittedMember(model, self.n_classes, term_weight, features=self.features)

    def weights_of(
        self, view: TEFWA, known: Array, codes: Array, weight: Array | None = None
    ) -> Array:
        """Return a view's term weights, scored on the `known` documents and their `codes`."""
        self.check_has_terms()
        counts = take_rows(self.counts, known)
        return clone(view).learn(counts, codes, self.n_classes, weight).weights_

    def scores(self, member: Member, documents: Array | None = None) -> Array:
        """Score some of the learner's own documents, or all of them."""
        if documents is None:
            return member.score_rows(self.rows)
        if not len(documents):
            return np.zeros((0, self.n_classes))
        return member.score_rows(self.rows[documents])

    def predict(self, member: Member, documents: Array | None = None) -> Array:
        """Return the best class of some of the learner's own documents, or of all."""
        return best_class(self.scores(member, documents))

    def left_out(self, scores: Array) -> Array | None:
        """Turn the last fit's scores into those of fits without each document, if that is cheap."""
        return None

    def for_cosines(self) -> tuple[Features, Any]:
        """Return the features under which documents are compared, and our documents under them.

        Dense vectors are compared as they are, and all else by ltc weights.
        """
        if not (is_text(self.X) or is_counts(self.X) or sparse.issparse(self.X)):
            return Features(self.steps), self.X
        counting, counts = as_counts(self.X)
        weighting = TermWeighting().learn(counts)
        return Features(self.steps + counting, weighting=weighting), weighting.apply(counts)

    @property
    def n_terms(self) -> int:
        self.check_has_terms()
        return self.X.shape[1]

    def check_has_terms(self) -> None:
        """Refuse to make views for a classifier that reads raw text itself."""
        if is_text(self.X):
            raise ValueError(
                "Views are sets of terms, so the estimator must be a pipeline that starts with a "
                f"vectorizer. {type(self.estimator).__name__} reads the text itself."
            )

    def on_columns(self, columns: Array) -> Self:
        """Return a learner that sees only these terms."""
        return type(self)(self.estimator, self.X[:, columns], self.n_classes, self.steps, columns)

    def through(self, view: TEFWA) -> Self:
        """Return a learner that sees the terms as a TEF-WA view selects and weighs them."""
        learner = copy(self)
        learner.view = view
        return learner

    def part(self, documents: Array, terms: Array) -> Self:
        """Return a small learner for trials, whose rows keep the weights that they have here."""
        self.check_has_terms()
        part = copy(self)
        part.rows = self.rows[documents][:, terms]
        part.counts = self.counts[documents][:, terms]
        return part


class WeightingLearner(Learner):
    """Learns its classifier's weighting once, from all the documents."""

    @cached_property
    def features(self) -> Features:
        weighting = TermWeighting(self.estimator.weighting or "tf").learn(self.X)
        return Features(self.steps, self.columns, weighting)


class SumLearner(WeightingLearner):
    """Fits a `SumClassifier` in one pass."""

    takes_priors = True

    def _fit(
        self,
        known: Array,
        codes: Array,
        weight: Array | None,
        term_weight: Array | None,
        priors: Array | None,
    ) -> Member:
        sums = class_sums(take_rows(self.rows, known), codes, self.n_classes, weight)
        sizes = class_sizes(codes, self.n_classes, weight)
        term_weight = self._with_own_view(term_weight, known, codes, weight)
        return self.solve(sums, sizes, term_weight, priors)

    def _with_own_view(
        self, term_weight: Array | None, known: Array, codes: Array, weight: Array | None
    ) -> Array | None:
        if self.estimator.view is None:
            return term_weight
        own = self.weights_of(self.estimator.view, known, codes, weight)
        return own if term_weight is None else own * term_weight

    def solve(
        self, sums: Array, sizes: Array, term_weight: Array | None, priors: Array | None
    ) -> Member:
        """Finish a fit from each class's totals, which EM adds up from soft labels."""
        coef, intercept = self.estimator.solve(sums, sizes, term_weight, priors)
        return LinearMember(coef, intercept, features=self.features)


class SVMLearner(WeightingLearner):
    """Fits a `LinearSVM`, and folds a view's weights into its coefficients."""

    def _fit(
        self,
        known: Array,
        codes: Array,
        weight: Array | None,
        term_weight: Array | None,
        priors: Array | None,
    ) -> Member:
        model = self.estimator
        if not (model.C > 0 and model.sharpness > 0):
            raise ValueError("C and sharpness must be above 0.")
        s = np.ones(self.rows.shape[1]) if term_weight is None else term_weight
        svm = WarmSVM(scaled(self.rows[known], s), self.n_classes, np.random.RandomState(0))
        svm.refit(codes, np.full(len(known), float(model.C)), model.tol)
        W = model.sharpness * svm.W
        return LinearMember(W[:-1].T * s, W[-1], features=self.features)


def make_learner(estimator: Any, X: Any, n_classes: int) -> Learner:
    """Make a classifier ready for a loop over the checked documents `X`."""
    steps, X, estimator = vectorised(estimator, X)
    if getattr(estimator, "fits_by_sums", False):
        return SumLearner(estimator, X, n_classes, steps)
    if getattr(estimator, "fits_by_dual", False):
        return SVMLearner(estimator, X, n_classes, steps)
    return Learner(estimator, X, n_classes, steps)
