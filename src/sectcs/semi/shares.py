"""The pool's class shares: holding a classifier to them, and selecting by them.

A loop that learns from its own output drifts. A class that gains documents gains vocabulary
and prior, and so gains more documents. Shares that are estimated once and then held stop that.
"""

import numpy as np

from sectcs.arrays import Array, best_first, divide
from sectcs.classifiers.learner import LinearMember
from sectcs.classifiers.linear import SumClassifier


def margins(scores: Array) -> tuple[Array, Array]:
    """Return each document's best class, and by how much it leads the second best."""
    scores, rows = np.round(scores, 9), np.arange(len(scores))
    best = scores.argmax(axis=1)
    top = scores[rows, best]
    scores[rows, best] = -np.inf
    return best, top - scores.max(axis=1)


def most_confident(predicted: Array, confidence: Array, quota: Array) -> Array:
    """Return the places of the `quota[c]` most confident documents predicted as each class c.

    Examples
    --------
    >>> most_confident(np.array([0, 0, 1, 1]), np.array([1, 2, 4, 3]), np.array([1, 1])).tolist()
    [1, 2]
    """
    order = best_first(confidence)
    order = order[np.argsort(predicted[order], kind="stable")]
    classes = predicted[order]
    place = np.arange(len(order)) - np.searchsorted(classes, classes)
    return order[place < quota[classes]]


def solve_balanced(
    estimator: SumClassifier, sums: Array, sizes: Array, shares: Array, term_weight: Array | None
) -> LinearMember:
    """Fit as if all classes were of one size, so that they are smoothed alike; then set priors."""
    even = sizes.mean()
    sums = sums * divide(even, sizes)[:, None]
    coef, _ = estimator.solve(sums, np.full(len(sizes), even), term_weight)
    return LinearMember(coef, np.log(shares))
