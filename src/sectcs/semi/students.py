"""What EM and the self-labelling family share: classifiers that learn again from new labels."""

from dataclasses import dataclass
from functools import reduce
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from sectcs.arrays import Array, Sparse, class_sizes, class_sums
from sectcs.base import CountClassifier, read_counts, read_labels
from sectcs.classifiers.learner import Learner, LinearMember, Member
from sectcs.classifiers.rocchio import Rocchio
from sectcs.features.tefwa import TEFWA
from sectcs.features.weighting import TermWeighting
from sectcs.semi.priors import settle_priors
from sectcs.semi.shares import solve_balanced


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, whole: bool = False
) -> None:
    """Refuse a parameter that is not a number from `low` to `high`."""
    if not (isinstance(value, Integral if whole else Real) and low <= float(value) <= high):
        span = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
        raise ValueError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")


@dataclass
class Graduate:
    """What is kept of a `Student`: enough to score new counts."""

    columns: Array | None
    weighting: TermWeighting
    member: Member

    def scores(self, X: Sparse) -> Array:
        X = X if self.columns is None else X[:, self.columns]
        return self.member.scores(self.weighting.apply(X))


class Student:
    """One classifier in training, which sees some `columns` of `X`, or `X` through a `view`."""

    member: Member
    codes: Array  # the labels that it last learnt from
    shares: Array | None = None  # the class shares that it is held to
    weight: Array | None = None  # of each row

    def __init__(
        self,
        estimator: Any,
        X: Sparse,
        n_classes: int,
        columns: Array | None = None,
        view: TEFWA | None = None,
    ) -> None:
        X = X if columns is None else X[:, columns]
        self.learner = Learner(estimator, X, n_classes)
        self.counts, self.X = X, self.learner.prepare(X)
        self.n_classes, self.columns, self.view = n_classes, columns, view
        self.power = 0.5 if isinstance(estimator, Rocchio) else 1  # it applies term weights twice

    def learn(self, codes: Array, repeats: Array | None = None) -> None:
        """Fit on the rows not coded -1. A view scores its terms again from the same rows."""
        n, self.codes = self.n_classes, codes
        rows = np.flatnonzero(codes >= 0)
        rows = rows if repeats is None else rows.repeat(repeats[rows])
        X, codes, term_weight = self.X[rows], codes[rows], None
        if self.view is not None:
            term_weight = self.view.learn(self.counts[rows], codes, n).weights_ ** self.power
        if self.learner.by_sums:
            weight = None if self.weight is None else self.weight[rows]
            self.solve(class_sums(X, codes, n, weight), class_sizes(codes, n, weight), term_weight)
        else:
            self.member = self.learner.fit(X, codes, None, term_weight)

    def solve(self, sums: Array, sizes: Array, term_weight: Array | None = None) -> None:
        """Fit from each class's totals."""
        estimator = self.learner.estimator
        if self.shares is None:
            self.member = LinearMember(*estimator.solve(sums, sizes, term_weight))
        else:
            self.member = solve_balanced(estimator, sums, sizes, self.shares, term_weight)

    def scores(self, rows: Array) -> Array:
        return self.member.scores(self.X[rows]) if len(rows) else np.zeros((0, self.n_classes))

    def predict(self) -> Array:
        """Return the best class of every row."""
        return self.member.predict(self.X)

    def graduate(self) -> Graduate:
        return Graduate(self.columns, self.learner.weighting, self.member)


class PoolClassifier(CountClassifier):
    """Trains students on labels and on the pool. A subclass writes ``_students`` and ``_train``.

    The prediction multiplies the students' posteriors. Without a pool there is nothing to teach,
    and the model is the base estimator alone, on all terms.
    """

    estimator: Any
    rounds: int
    pool_weight: float = 0.3
    shares: Any
    balance: bool
    unlabelled: Any

    def _students(self, X: Sparse, codes: Array, rng: np.random.RandomState) -> list[Student]:
        """Return the classifiers to train; by default, one that sees everything."""
        return [Student(self._base(), X, len(self.classes_))]

    def _train(self, students: list[Student], codes: Array, rng: np.random.RandomState) -> None:
        """Let students who have learnt from the labels learn from the pool."""
        raise NotImplementedError

    def _base(self) -> Any:
        """Return the supervised classifier."""
        return self.estimator

    def _check(self) -> None:
        """Refuse bad parameters."""
        check_number("rounds", self.rounds, 0, whole=True)
        check_number("pool_weight", self.pool_weight, 0, 1)

    def _read(self, X: Any, reset: bool = False) -> Sparse:
        return read_counts(X, self, reset)

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the labelled rows and from the unlabelled ones."""
        self._check()
        X = self._read(X, reset=True)
        self.classes_, codes = read_labels(y, X, self.unlabelled)
        rng = check_random_state(getattr(self, "random_state", 0))
        pooled = (codes < 0).any()
        self.shares_ = settle_priors(self.shares, self.classes_, X, codes)
        self.history_: list[dict[str, Any]] = []
        students = (
            self._students(X, codes, rng)
            if pooled
            else PoolClassifier._students(self, X, codes, rng)
        )
        for student in students:
            student.shares = self.shares_ if self.balance and pooled and self.rounds else None
            student.weight = (
                None if self.pool_weight == 1 else np.where(codes < 0, self.pool_weight, 1)
            )
            student.learn(codes)
        if pooled:
            self._train(students, codes, rng)
        self.members_ = [student.graduate() for student in students]
        return self

    def _member_scores(self, X: Sparse) -> list[Array]:
        return [member.scores(X) for member in self.members_]

    def _scores(self, X: Sparse) -> Array:
        return reduce(np.add, self._member_scores(X))

    def member_predictions(self, X: Any) -> Array:
        """Return what each member alone predicts, as members by documents."""
        scores = self._member_scores(self._read(X))
        return self.classes_[np.round(scores, 9).argmax(axis=2)]
