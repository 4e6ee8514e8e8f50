"""Cutting a weighted graph into two equal sides, with little weight between them."""

import numpy as np

from sectcs.arrays import Array, best_first, divide


def cut_weight(W: Array, side: Array) -> float:
    """Return the weight of the edges between the True and the False `side`."""
    return float(side @ W @ ~side)


def random_cut(W: Array) -> float:
    """Return the mean cut of all bisections: T m / (2 (m - 1)) for m nodes of total weight T."""
    m = len(W)
    total = W.sum() / 2
    return float(divide(total * m, 2 * (m - 1)))


def relative_cut(W: Array, side: Array) -> float:
    """Return the cut ratio: the cut over the mean cut of all bisections."""
    return float(divide(cut_weight(W, side), random_cut(W)))


def halves(scores: Array) -> Array:
    """Put the better half of the `scores` on the True side."""
    return best_first(scores).argsort() < len(scores) // 2


def spectral_start(W: Array, rng: np.random.RandomState, steps: int = 100) -> Array:
    """Halve the nodes along the second eigenvector of the random walk, by power iteration."""
    vector = rng.standard_normal(len(W))
    degree = W.sum(axis=1)
    for _ in range(steps):
        vector += divide(W @ vector, degree)
        vector -= divide(degree @ vector, degree.sum())  # the first eigenvector is constant
        vector = divide(vector, np.abs(vector).max())
    return halves(vector)


def swap_pairs(W: Array, side: Array) -> tuple[Array, list[float]]:
    """Swap pairs of nodes until no swap lowers the cut; return the sides and each step's cut."""
    sign = np.where(side, 1, -1)
    cuts = [cut_weight(W, side)]
    noise = 1e-9 * W.max(initial=0)
    pull = W @ sign  # a node's weight to the True side, less its weight to the False side
    has_swapped = True
    while has_swapped:
        has_swapped = False
        may_gain = pull < pull[sign < 0].max(initial=-np.inf)
        for a in np.flatnonzero((sign > 0) & may_gain):
            gain = np.where(sign < 0, pull - pull[a] - 2 * W[a], -np.inf)
            b = np.argmax(gain >= gain.max() - noise)
            if gain[b] > noise:
                has_swapped = True
                sign[a] = -1
                sign[b] = 1
                pull += 2 * (W[b] - W[a])
                cuts.append(cuts[-1] - gain[b])
    return sign > 0, cuts
