"""Co-training: a classifier on each of two views, and each teaches the other."""

from typing import Any

import numpy as np

from sectcs.arrays import Array
from sectcs.checks import check_number
from sectcs.classifiers.learner import Learner
from sectcs.classifiers.member import Member
from sectcs.semi.column_views import ColumnViews
from sectcs.semi.self_labelling import self_label


class CoTraining(ColumnViews):
    """Train a classifier on each view, and let both add to one set of labels.

    Parameters
    ----------
    estimator : classifier, optional
        Any scikit-learn classifier. The default is `WeightedNB`.
    views : pair, optional
        Two selections of columns (indices, masks or slices), or the names of two text columns
        of a DataFrame. The default splits the terms at random, which is Co-Rnd.
    rounds, per_round, pool_weight, shares, balance, unlabelled, random_state
        As in `SelfTraining`.
    pool_size : int, optional
        Choose each round among this many random unlabelled documents, instead of among all.

    Attributes
    ----------
    views_ : list of two ndarrays
        The columns of each view. With no unlabelled rows, no views are made.
    classes_, shares_, members_, history_
        As in `SelfTraining`.

    References
    ----------
    Blum and Mitchell (1998), Combining labeled and unlabeled data with co-training.

    Examples
    --------
    >>> import pandas as pd
    >>> pages = pd.DataFrame({
    ...     "text": ["exam syllabus", "hobbies", "exam lecture", "hobbies photos"],
    ...     "inlinks": ["course", "advisor", "course", "advisor"],
    ... })
    >>> model = CoTraining(views=["text", "inlinks"]).fit(pages, ["course", "person", None, None])
    >>> model.predict(pd.DataFrame({"text": ["photos"], "inlinks": [""]})).tolist()
    ['person']
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        views: Any = None,
        rounds: int = 10,
        per_round: int | None = None,
        pool_size: int | None = None,
        pool_weight: float = 0.1,
        shares: Any = "estimated",
        balance: bool = True,
        unlabelled: Any = "auto",
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.views = views
        self.rounds = rounds
        self.per_round = per_round
        self.pool_size = pool_size
        self.pool_weight = pool_weight
        self.shares = shares
        self.balance = balance
        self.unlabelled = unlabelled
        self.random_state = random_state

    def _check(self) -> None:
        super()._check()
        if self.pool_size is not None:
            check_number("pool_size", self.pool_size, 1, whole=True)

    def _learn(
        self, learners: list[Learner], codes: Array, rng: np.random.RandomState
    ) -> list[Member]:
        return self_label(self, self._pair(learners[0], rng), codes, rng, self.pool_size)
