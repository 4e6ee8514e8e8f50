"""What SemiBoost and SemiBoost-CR share: a graph of the documents, and balanced members."""

from typing import Any

from sectcs.arrays import Array, Sparse
from sectcs.base import read_counts
from sectcs.classifiers.learner import Learner
from sectcs.classifiers.member import Member
from sectcs.ensemble.bayes import BayesLearner
from sectcs.graph.propagation import neighbour_graph


def similarity_graph(learner: Learner, neighbours: int, given: Any) -> Sparse:
    """Return the `given` graph, or else join each document to its nearest by cosine."""
    if given is None:
        return neighbour_graph(learner.for_cosines()[1], neighbours)
    graph = read_counts(given)
    n = learner.X.shape[0]
    if graph.shape != (n, n):
        raise ValueError(f"graph must be {n} by {n}, not {graph.shape}.")
    return graph


def fit_member(
    learner: Learner, labels: Array, priors: Array | None, weight: Array | None = None
) -> Member:
    """Fit on the documents not coded -1. Naive Bayes is held to the `priors`."""
    weight = weight if learner.takes_weights else None
    priors = priors if isinstance(learner, BayesLearner) else None
    return learner.fit(labels, weight, priors=priors)
