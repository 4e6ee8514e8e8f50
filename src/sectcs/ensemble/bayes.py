"""Naive Bayes as a member of an ensemble: quick to refit, and small enough to keep many.

Most terms never occur in most classes. Writing log(sum + alpha) as log alpha + log(1 + sum /
alpha) leaves a number only in the cells that do occur, so nothing else is computed or stored.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import has_fit_parameter

from sectcs.arrays import Array, Sparse, class_sizes, per_entry, with_values
from sectcs.classifiers.learner import Learner, Member
from sectcs.classifiers.naive_bayes import WeightedNB
from sectcs.compiled import njit
from sectcs.parallel import in_threads

BLOCK = 1024  # documents that one thread scores at a time


@njit(cache=True, nogil=True)
def _product(rows: Any, model: Any, scores: Array, first: int) -> None:
    """Add X table + (X s) floor + prior to a block of `scores`, four terms at a pass."""
    starts, terms, x = rows
    table, s, floor, prior = model
    for i in range(first, min(first + BLOCK, len(scores))):
        row, start, end = scores[i], starts[i], starts[i + 1]
        for e in range(start, end - 3, 4):
            t0, t1, t2, t3 = terms[e], terms[e + 1], terms[e + 2], terms[e + 3]
            g0, g1, g2, g3 = table[t0], table[t1], table[t2], table[t3]
            x0, x1, x2, x3 = x[e], x[e + 1], x[e + 2], x[e + 3]
            for c in range(len(row)):
                row[c] += x0 * g0[c] + x1 * g1[c] + x2 * g2[c] + x3 * g3[c]
        for e in range(end - (end - start) % 4, end):
            g0, x0 = table[terms[e]], x[e]
            for c in range(len(row)):
                row[c] += x0 * g0[c]
        length = 0.0
        for e in range(np.uint64(start), np.uint64(end)):
            length += x[e] * s[np.uint64(terms[e])]
        for c in range(len(row)):
            row[c] += length * floor[c] + prior[c]


@dataclass
class BayesMember(Member):
    """Gives the scores of `WeightedNB`."""

    gain: Sparse  # terms by classes: s(t) log(1 + sum / alpha)
    term_weight: Array  # s(t)
    floor: Array  # log P(t | c) of a term that the class never uses
    prior: Array  # log P(c)

    def scores(self, X: Sparse) -> Array:
        gain, s, terms = self.gain, self.term_weight, X.indices
        if 10 * X.nnz < len(s):  # a few documents: unpack only the terms that they use
            gain, s, terms = gain[terms], s[terms], np.arange(X.nnz, dtype=terms.dtype)
        rows, model = (X.indptr, terms, X.data), (gain.toarray(), s, self.floor, self.prior)
        scores = np.zeros((X.shape[0], len(self.prior)))
        in_threads(partial(_product, rows, model, scores), range(0, len(scores), BLOCK))
        return scores


class Sample:
    """Prepared rows and their class codes, to be fitted under changing weights and views."""

    def __init__(self, learner: Learner, X: Sparse, codes: Array) -> None:
        self.learner, self.X, self.codes = learner, X, codes
        self.takes_weights = has_fit_parameter(learner.estimator, "sample_weight")
        self.is_bayes = learner.by_sums and type(learner.estimator) is WeightedNB
        if self.is_bayes:
            shape = X.shape[1], learner.n_classes
            place = X.indices.astype(np.intp) * shape[1] + per_entry(X, codes)
            occurs = np.zeros(shape, dtype=bool)
            occurs.ravel()[place] = True
            self.cells = sparse.csr_array(occurs)  # the pairs of a term and a class that occur
            cell = np.cumsum(occurs, dtype=X.indices.dtype)[place] - 1
            self.by_cell = sparse.csr_array((X.data, cell, X.indptr), (len(codes), self.cells.nnz))

    def fit(self, weight: Array, term_weight: Array | None = None) -> Member:
        """Return what `Learner.fit` would. If it takes no weights, they count copies of a row."""
        if not self.takes_weights:
            drawn = np.repeat(np.arange(len(weight)), weight.astype(int))
            return self.learner.fit(self.X[drawn], self.codes[drawn], None, term_weight)
        if not self.is_bayes:
            return self.learner.fit(self.X, self.codes, weight, term_weight)
        nb, cells = self.learner.estimator, self.cells
        self.weight, self.sums = weight, with_values(cells, weight @ self.by_cell)
        s = np.ones(cells.shape[0]) if term_weight is None else term_weight
        if nb.weighting:
            s = s * (self.sums @ np.ones(cells.shape[1]) > 0)
        self.totals = (s > 0) @ self.sums + nb.smoothing * max((s > 0).sum(), 1)
        self.sizes = class_sizes(self.codes, cells.shape[1], weight)
        gain = np.log1p(self.sums.data / nb.smoothing) * per_entry(cells, s)
        floor = np.log(nb.smoothing / self.totals)
        self.member = BayesMember(with_values(cells, gain), s, floor, self._prior(self.sizes))
        return self.member

    def left_out(self, scores: Array) -> Array:
        """Turn the last fit's scores of these rows into those of a fit without each row.

        The row leaves its class's sums, total and size. The weighting, the view and the
        smoothing stay as they are.
        """
        nb, X, own = self.learner.estimator, self._shared, self.codes
        s, w = self.member.term_weight, self.weight
        rest = self.sums.data.take(self.by_cell.indices) - per_entry(X, w) * self.X.data
        counts = with_values(X, X.data * np.log(np.maximum(rest, 0) + nb.smoothing)) @ s
        total = np.maximum(self.totals[own] - w * (self.X @ (s > 0)), nb.smoothing)
        prior = self._prior(np.maximum(self.sizes[own] - w, 0))
        length = X @ s
        scores = scores - np.outer(self.X @ s - length, self.member.floor)
        scores[np.arange(len(own)), own] = counts - length * np.log(total) + prior
        return scores

    @cached_property
    def _shared(self) -> Sparse:
        """The rows without the terms that a weighted NB would not know if the row left."""
        X = self.X
        if not self.learner.estimator.weighting:
            return X
        return with_values(X, X.data * (np.bincount(X.indices)[X.indices] > 1))

    def _prior(self, sizes: Array) -> Array:
        share = np.positive if self.learner.estimator.fit_prior else np.sign
        with np.errstate(divide="ignore"):  # a class of weight 0 is never predicted
            return np.log(share(sizes) / share(self.sizes).sum())
