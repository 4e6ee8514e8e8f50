"""The documents that one draw of the trial gives to every method."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from sectcs.arrays import Array, best_first
from sectcs.corpus.catalogue import load_corpus
from sectcs.evaluation.experiment import Split
from sectcs.evaluation.fitting import fit_on
from sectcs.evaluation.label_draws import Labelling
from sectcs.features.functions import term_scores

CORPORA = ("20news", "r8", "r52", "thucnews", "sogou")
SEALED = ("ag-news", "csl")
CHINESE = ("thucnews", "sogou", "csl")
LABELLINGS: tuple[Labelling, ...] = ("equal", "random")
DRAWS = 10
SEED = 1  # the chapters draw with 0
POOL = 5000


@lru_cache(maxsize=1)
def texts_of(corpus: str) -> Split:
    """Return a corpus as text."""
    return Split.texts(load_corpus(corpus))


@lru_cache(maxsize=5)
def counts_of(corpus: str, terms: str) -> Split:
    """Return a corpus as counts of this kind of term."""
    return texts_of(corpus).counted(terms=terms)


@dataclass(frozen=True)
class Sample:
    """Training documents, of which the pool has no labels, and the documents to score on."""

    data: Split
    seed: int

    def on_columns(self, columns: Array) -> Self:
        """Keep only these terms."""
        data = self.data
        data = replace(data, X=data.X[:, columns], X_test=data.X_test[:, columns], terms=None)
        return replace(self, data=data)

    def best_terms(self, k: int | str, function: str, combine: str = "max") -> Self:
        """Keep the `k` terms that score best on the labelled documents, or "all"."""
        if k == "all":
            return self
        scores = term_scores(self.data.X, self.data.y, function, combine=combine)
        return self.on_columns(np.sort(best_first(scores)[: int(k)]))

    def fit(self, estimator: Any) -> Any:
        """Fit a seeded copy."""
        return fit_on(estimator, self.data.X, self.data.y, self.seed)

    def score(self, estimator: Any) -> dict[str, float]:
        """Fit a copy, and return its accuracy and macro-F1."""
        return self.data.score(self.fit(estimator))


@dataclass(frozen=True)
class Draw:
    """One choice of the labelled documents. With `validation`, the test side is never read."""

    corpus: str
    labelling: Labelling
    number: int
    validation: bool = False

    def labels(self, data: Split, per_class: int) -> Array:
        """Return the training labels, with None for each hidden one."""
        return data.draw(per_class, self.number, SEED, labelling=self.labelling)

    def sample(self, per_class: int, pool: int = 0, terms: str = "auto") -> Sample:
        """Return the labelled documents, and at most `pool` of the others.

        A term must occur in one of these documents or, if there is a pool, in two.
        """
        data = counts_of(self.corpus, terms)
        data = data.validation() if self.validation else data
        y = self.labels(data, per_class)
        hidden = np.flatnonzero(pd.isna(y))
        offered = np.random.default_rng([SEED, self.number, pool]).permutation(hidden)[:pool]
        rows = np.union1d(np.flatnonzero(pd.notna(y)), offered)
        X = data.X[rows]
        frequency = np.bincount(X.indices, minlength=X.shape[1])
        sample = Sample(replace(data, X=X, y=y[rows]), self.number)
        return sample.on_columns(np.flatnonzero(frequency >= (2 if pool else 1)))
