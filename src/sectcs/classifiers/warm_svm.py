"""Linear SVMs that are refitted many times, each time on nearly the same labels.

scikit-learn's ``LinearSVC`` solves the same problem, but starts afresh on each call and reads
the documents once for every class.
"""

from typing import Any

import numpy as np

from sectcs.arrays import Array, Sparse
from sectcs.compiled import njit
from sectcs.graph.neighbours import raw_arrays


@njit(cache=True)
def _sweep(rows: Any, order: Array, codes: Array, cost: Array, dual: Array, W: Array) -> float:
    """Minimise the dual over each document in turn; return the steepest slope that was met."""
    starts, terms, values = rows
    n_classes, steepest = W.shape[1], 0.0
    score, step = np.empty(n_classes), np.empty(n_classes)
    for i in order:
        score[:], length, moved = W[-1], 1.0, 0.0
        for entry in range(starts[i], starts[i + 1]):
            weights, value = W[terms[entry]], np.float64(values[entry])
            length += value * value
            for c in range(n_classes):
                score[c] += value * weights[c]
        curvature = length + 0.5 / cost[i] if cost[i] else np.inf
        for c in range(n_classes):
            sign = 1.0 if codes[i] == c else -1.0
            best = (sign - score[c] + dual[i, c] * length) / curvature
            step[c] = sign * max(sign * best, 0.0) - dual[i, c]
            dual[i, c] += step[c]
            W[-1, c] += step[c]
            moved = max(moved, abs(step[c]))
        if moved:
            steepest = max(steepest, moved * curvature)
            for entry in range(starts[i], starts[i + 1]):
                weights, value = W[terms[entry]], np.float64(values[entry])
                for c in range(n_classes):
                    weights[c] += value * step[c]
    return steepest


class WarmSVM:
    """One SVM a class against the rest, with the squared hinge loss, by dual coordinate descent."""

    def __init__(self, X: Sparse, n_classes: int, rng: np.random.RandomState) -> None:
        self.X = X
        self.rows = raw_arrays(X)
        self.rng = rng
        self.dual = np.zeros((X.shape[0], n_classes))
        self.W = np.zeros((X.shape[1] + 1, n_classes))  # the last row holds the intercepts

    def refit(self, codes: Array, cost: Array, tol: float = 0.03, sweeps: int = 200) -> Array:
        """Go on from the last solution, leaving out rows coded -1; return every row's scores."""
        cost = cost * (codes >= 0)
        active = np.flatnonzero((cost > 0) | self.dual.any(axis=1))
        for _ in range(sweeps):
            order = self.rng.permutation(active)
            if _sweep(self.rows, order, codes, cost, self.dual, self.W) < tol:
                break
        return np.round(self.X @ self.W[:-1] + self.W[-1], 9)
