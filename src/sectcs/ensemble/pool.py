"""What SemiBoost and SemiBoost-CR share: a graph, and members fitted on guessed labels."""

from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from sectcs.arrays import Array, Sparse
from sectcs.base import read_counts, read_labels
from sectcs.classifiers.learner import Learner, Member
from sectcs.ensemble.bayes import BayesMember, Sample
from sectcs.ensemble.staged import StagedClassifier, seeded
from sectcs.features.weighting import TermWeighting
from sectcs.semi.priors import estimate_priors
from sectcs.semi.propagation import neighbour_graph
from sectcs.semi.students import check_number


class PoolBoosting(StagedClassifier):
    """Boosts on labels and on the pool. A subclass writes ``_boost`` and ``_stages``.

    With no pool or no rounds, the model is the base estimator.
    """

    estimator: Any
    rounds: int
    neighbours: int
    balance: bool
    unlabelled: Any
    random_state: Any

    def _boost(self, rows: Sparse, codes: Array, graph: Sparse, random: Any) -> None:
        """Fill ``members_`` and ``history_`` from the prepared rows."""
        raise NotImplementedError

    def _check(self) -> None:
        check_number("rounds", self.rounds, 0, whole=True)
        check_number("neighbours", self.neighbours, 1, whole=True)

    def fit(self, X: Any, y: Any, graph: Any = None) -> Self:
        """Learn from the labelled rows and from the unlabelled ones.

        `graph` holds non-negative similarities between the rows, in place of the ``neighbours``
        nearest by cosine. Several fits on one corpus can share a `neighbour_graph`.
        """
        self._check()
        X = read_counts(X, self)
        self.classes_, codes = read_labels(y, X, self.unlabelled)
        if graph is not None and (graph := read_counts(graph)).shape != (len(codes),) * 2:
            raise ValueError(f"graph must be {len(codes)} by {len(codes)}, not {graph.shape}.")
        n, random = len(self.classes_), check_random_state(self.random_state)
        self.learner_ = Learner(seeded(self.estimator, random), X, n)
        rows, pool = self.learner_.prepare(X), np.flatnonzero(codes < 0)
        self.members_, self.history_, self.shares_ = [], [], None
        if len(pool) and self.rounds:
            if self.balance:
                self.shares_ = estimate_priors(X, codes)
            if graph is None:
                graph = neighbour_graph(TermWeighting().learn(X).apply(X), self.neighbours)
            self._boost(rows, codes, graph, random)
        if not self.members_:
            self.members_.append(self._member(rows, codes))
        return self

    def _member(self, rows: Sparse, codes: Array) -> Member:
        """Fit on the rows not coded -1; NB as if all classes were of one size, with our priors."""
        known = np.flatnonzero(codes >= 0)
        sample = Sample(self.learner_, rows[known], codes[known])
        if self.shares_ is None or not sample.is_bayes:
            return sample.fit(np.ones(len(known)))
        sizes = np.bincount(codes[known])
        member = sample.fit(sizes.mean() / sizes[sample.codes])
        assert isinstance(member, BayesMember)
        member.prior = np.log(self.shares_)
        return member
