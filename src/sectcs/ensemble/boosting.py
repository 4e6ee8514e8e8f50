"""The one boosting loop, behind AdaBoost, BoostMV-WNB and BoostVE.

The steps are those of BoostVE in chapter 6. As written here they are AdaBoost.M1: one view, no
vote entropy, and the same step for every member.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils import check_random_state

from sectcs.arrays import Array, best_class, class_sizes, labelled_rows
from sectcs.base import read_labels
from sectcs.checks import check_fraction, check_number
from sectcs.classifiers.learner import Learner
from sectcs.classifiers.member import Member
from sectcs.ensemble.bayes import for_ensemble
from sectcs.ensemble.staged import Staged
from sectcs.parallel import one_blas_thread


def confidence(a: float, b: float, v: Array) -> Array:
    """Return α(x): `a` where the earlier votes agree, and `b` where they are split."""
    return a + (b - a) * v


@dataclass
class Surface:
    """One round's normaliser Z as a function of (a, b).

    For each vote entropy in `v`, it holds the weight that the member got `right` and `wrong`.
    """

    v: Array
    right: Array
    wrong: Array

    @classmethod
    def of(cls, D: Array, wrong: Array, v: Array) -> Self:
        """Add up the weights `D` of documents that have the same vote entropy."""
        values, group = np.unique(v, return_inverse=True)
        return cls(values, np.bincount(group, D * ~wrong), np.bincount(group, D * wrong))

    def Z(self, a: float, b: float) -> float:
        """Return Σ D exp(-u α(x))."""
        alpha = confidence(a, b, self.v)
        return float(self.right @ np.exp(-alpha) + self.wrong @ np.exp(alpha))

    def gradient(self, a: float, b: float) -> Array:
        """Return the derivatives of Z by a and by b."""
        alpha = confidence(a, b, self.v)
        slope = self.wrong * np.exp(alpha) - self.right * np.exp(-alpha)
        return np.array([slope @ (1 - self.v), slope @ self.v])


class Ballot:
    """The votes cast so far on some documents."""

    def __init__(self, n_documents: int, n_classes: int) -> None:
        self.tally = np.zeros((n_documents, n_classes), dtype=int)  # members for each class
        self.votes = np.zeros((n_documents, n_classes))  # the sum of their confidences
        self.starts = np.arange(n_documents) * n_classes

    def cast(self, predicted: Array, alpha: Array) -> None:
        np.add.at(self.tally.ravel(), self.starts + predicted, 1)
        np.add.at(self.votes.ravel(), self.starts + predicted, alpha)

    def disagreement(self, predicted: Array) -> Array:
        """Return the part of the members so far that disagree with each prediction."""
        voters = self.tally[0].sum()
        return (voters - self.tally.take(self.starts + predicted)) / max(voters, 1)


class Boosting(Staged):
    """AdaBoost.M1 by reweighting. A variant overrides the steps in which it differs."""

    rounds: int
    learning_rate: float
    leave_one_out: bool
    random_state: Any
    resample = False
    emphasis: float = 0

    def _views(self, learner: Learner, codes: Array) -> list[Array | None]:
        """Step 2: return the term weights that the rounds take in turn."""
        return [None]

    def _chance(self) -> float:
        """Step 2: return the weighted error at which a member is of no use."""
        return 0.5

    def _vote_entropy(self, tally: Array) -> Array:
        """Step 1: return each document's v."""
        return np.zeros(len(tally))

    def _least_z(self, surface: Surface, alpha_star: float) -> tuple[float, float]:
        """Step 3: return the (a, b) of a full step."""
        return alpha_star, alpha_star

    def _step(self, delta: float) -> float:
        """Step 4: return the part of the full step that is taken."""
        return self.learning_rate

    def fit(self, X: Any, y: Any) -> Self:
        """Boost on the rows that have a label."""
        check_number("rounds", self.rounds, 1, whole=True)
        check_fraction("learning_rate", self.learning_rate)
        check_number("emphasis", self.emphasis, 0, 10)
        X = self._read(X, reset=True)
        self.classes_, codes = read_labels(y, X)
        X, codes, _ = labelled_rows(X, codes, None)
        rng = check_random_state(self.random_state)
        learner = for_ensemble(self._learners(X, rng)[0])
        self.history_: list[dict[str, Any]] = []
        self.surfaces_: list[Surface] = []
        with one_blas_thread():
            self.members_ = self._boost(learner, codes, rng)
        voting = [record for record in self.history_ if record["step"]]
        self.confidences_ = np.array([(record["a"], record["b"]) for record in voting])
        return self

    def _boost(self, learner: Learner, codes: Array, rng: np.random.RandomState) -> list[Member]:
        views = self._views(learner, codes)
        ballot = Ballot(len(codes), learner.n_classes)
        margin = np.zeros(len(codes))  # Σ u α(x) over the rounds so far
        members = []
        dropped = []  # since the last member that was kept
        for view in islice(cycle(range(len(views))), self.rounds):
            # 1. Find the vote entropy, from the earlier members' votes.
            D = softmax(-margin)
            v = self._vote_entropy(ballot.tally)

            # 2. Fit a member on the next view, and find its mistakes and its disagreement.
            weights = softmax(self.emphasis * v - margin)
            member = self._fit_member(learner, codes, weights, views[view], rng)
            predicted, wrong = self._mistakes(learner, member, codes)
            delta = D @ ballot.disagreement(predicted)

            # 3 and 4. Choose the member's confidence.
            surface = Surface.of(D, wrong, v)
            record = {"view": view, **self._weigh(surface, delta)}
            if not record["step"]:
                dropped.append((member, surface, record, predicted))
                if len(dropped) == len(views) and not self.resample:
                    break  # the weights have not moved, so the same members would come again
                continue

            # 5. Move the weights.
            alpha = confidence(record["a"], record["b"], v)
            margin += np.where(wrong, -alpha, alpha)
            ballot.cast(predicted, alpha)
            members.append(member)
            dropped.clear()
            self._record(surface, record, ballot.votes.argmax(axis=1) != codes)
            if not wrong.any():
                break
        if members:
            return members
        member, surface, record, predicted = dropped[0]  # nothing to boost: it decides alone
        self._record(surface, record, predicted != codes)
        return [member]

    def _fit_member(
        self,
        learner: Learner,
        codes: Array,
        D: Array,
        term_weight: Array | None,
        rng: np.random.RandomState,
    ) -> Member:
        n = len(D)
        if not self.history_:
            weight = np.ones(n, dtype=int)
        elif self.resample or not learner.takes_weights:
            weight = np.bincount(rng.choice(n, n, p=D), minlength=n)
            weight += class_sizes(codes, learner.n_classes, weight)[codes] == 0  # lose no class
        else:
            weight = n * D  # of mean 1, to suit the smoothing
        if learner.takes_weights:
            return learner.fit(codes, weight, term_weight=term_weight)
        return learner.fit(codes, copies=weight, term_weight=term_weight)

    def _mistakes(self, learner: Learner, member: Member, codes: Array) -> tuple[Array, Array]:
        """Return a member's predictions, and the documents that count as its errors."""
        scores = learner.scores(member)
        predicted = best_class(scores)
        wrong = predicted != codes
        left_out = learner.left_out(scores) if self.leave_one_out else None
        if left_out is not None:
            wrong |= best_class(left_out) != codes
        return predicted, wrong

    def _weigh(self, surface: Surface, delta: float) -> dict[str, float]:
        """Choose a member's confidence, and work out its factor Z of the bound."""
        error = surface.wrong.sum()
        chance = self._chance()
        if round(error - chance, 9) >= 0:
            a = b = step = 0.0
        elif error == 0:  # a perfect member outvotes the earlier ones, short of overflow
            earlier = sum(max(record["a"], record["b"]) for record in self.history_)
            a = b = min(earlier + 5, 300)
            step = 1.0
        else:
            odds = (1 - error) / max(error, 1e-100) * chance / (1 - chance)
            a, b = self._least_z(surface, alpha_star=np.log(odds) / 2)
            step = self._step(delta)
        return {
            "error": error,
            "diversity": delta,
            "step": step,
            "a": step * a,
            "b": step * b,
            "confidence": (surface.right + surface.wrong) @ confidence(a, b, surface.v) * step,
            "Z": surface.Z(step * a, step * b),
            "least_Z": surface.Z(a, b),
        }

    def _record(self, surface: Surface, record: dict[str, Any], wrong: Array) -> None:
        log_Z = np.log([each["Z"] for each in (*self.history_, record)])
        bound = np.exp(min(log_Z.sum(), 0))  # SAMME's factors can exceed 1 round after round
        self.surfaces_.append(surface)
        self.history_.append({**record, "bound": bound, "training_error": wrong.mean()})

    def _stages(self, X: Any) -> Iterator[Array]:
        if not len(self.confidences_):
            yield from self._member_scores(X)
            return
        ballot = Ballot(X.shape[0], len(self.classes_))
        for scores, (a, b) in zip(self._member_scores(X), self.confidences_, strict=True):
            ballot.cast(best_class(scores), confidence(a, b, self._vote_entropy(ballot.tally)))
            yield 2 * ballot.votes
