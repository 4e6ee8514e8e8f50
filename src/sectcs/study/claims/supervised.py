"""The experiments on claims 1, 2, 3, 7 and 8, which use no pool.

Each yields the rows of one draw: a method, the choices that apply to it, and its scores.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from sectcs.arrays import Array
from sectcs.classifiers.knn import SimilarityKNN
from sectcs.classifiers.naive_bayes import WeightedNB
from sectcs.classifiers.rocchio import Rocchio
from sectcs.classifiers.svm import LinearSVM
from sectcs.ensemble.adaboost import AdaBoost
from sectcs.ensemble.boostve import BoostVE, vote_entropy
from sectcs.features.tefwa import TEFWA
from sectcs.study.claims.draws import CHINESE, Draw, Sample

Rows = Iterator[dict[str, Any]]
IDF = {"without": "cosine", "with": "tfc"}
LADDER = (250, 500, 1000, 2000, 4000)
BOOSTING_SAFEGUARDS: dict[str, dict[str, Any]] = {
    "on": {},
    "off": {"learning_rate": 1, "leave_one_out": False},
}


def _weighings(sample: Sample, kind: Any, **choices: Any) -> Rows:
    """Weigh the same terms in each way."""
    for idf, weighting in IDF.items():
        plain = sample.score(kind(weighting=weighting))
        yield dict(method="Selection", idf=idf, **choices, **plain)
        if idf == "with":
            yield dict(method="TF-IDF", **choices, **plain)
        for function, power in product(["odds", "chi"], [0.5, 1]):
            scores = sample.score(kind(weighting=weighting, view=TEFWA(function, p=power)))
            yield dict(
                method="TEF-WA", idf=idf, function=function, power=power, **choices, **scores
            )


def weights(draw: Draw) -> Rows:
    """Claims 1a and 1b."""
    sample = draw.sample(50)
    for terms in (2000, "all"):
        kept = sample.best_terms(terms, "chi")
        yield from _weighings(kept, WeightedNB, classifier="NB", terms=terms)
        yield from _weighings(kept, Rocchio, classifier="Rocchio", terms=terms)


def ladder(draw: Draw) -> Rows:
    """Claim 1c."""
    sample = draw.sample(50)
    for terms in LADDER:
        yield from _weighings(sample.best_terms(terms, "chi"), WeightedNB, terms=terms)


def growth(draw: Draw) -> Rows:
    """Claim 1d."""
    for labels in (10, 200):
        sample = draw.sample(labels)
        for terms in (2000, "all"):
            kept = sample.best_terms(terms, "chi")
            yield from _weighings(kept, WeightedNB, labels=labels, terms=terms)


def filters(draw: Draw) -> Rows:
    """Claim 2."""
    sample = draw.sample(100)
    selectors = [
        ("df", "max", {"method": "DF"}),
        ("ig", "max", {"method": "IG or CHI", "function": "ig"}),
        ("chi", "max", {"method": "IG or CHI", "function": "chi"}),
        ("mi", "max", {"method": "MI", "combine": "max"}),
        ("mi", "average", {"method": "MI", "combine": "average"}),
    ]
    for (function, combine, about), terms in product(selectors, [500, 2000, 8000]):
        kept = sample.best_terms(terms, function, combine)
        for name, classifier in {"NB": WeightedNB(), "kNN": SimilarityKNN()}.items():
            yield dict(**about, classifier=name, terms=terms, **kept.score(classifier))


def units(draw: Draw) -> Rows:
    """Claim 3."""
    if draw.corpus not in CHINESE:
        return
    for method, unit in {"Words": "word", "Bigrams": "bigram"}.items():
        sample = draw.sample(300, terms=unit)
        for terms in (100, 300, 30_000, 100_000):
            kept = sample.best_terms(terms, "chi")
            for name, classifier in {"NB": WeightedNB(), "SVM": LinearSVM()}.items():
                yield dict(method=method, classifier=name, terms=terms, **kept.score(classifier))


class Shuffled(BoostVE):
    """A placebo: the vote entropies go to the wrong documents."""

    def _vote_entropy(self, tally: Array) -> Array:
        rng = np.random.default_rng([self.random_state, tally[0].sum()])
        return rng.permutation(vote_entropy(tally))


class Uniform(BoostVE):
    """A placebo: uniform noise takes the place of the vote entropy."""

    def _vote_entropy(self, tally: Array) -> Array:
        rng = np.random.default_rng([self.random_state, tally[0].sum()])
        return rng.random(len(tally))


def _bound(model: Any) -> float:
    return 100 * model.history_[-1]["bound"]


def boosting(draw: Draw) -> Rows:
    """Claims 7 and 8."""
    whole = draw.sample(100)
    for terms in (1000, "all"):
        sample = whole.best_terms(terms, "df")
        yield dict(method="NB", terms=terms, **sample.score(WeightedNB()))
        for safeguards, options in BOOSTING_SAFEGUARDS.items():
            about = {"terms": terms, "safeguards": safeguards}
            yield dict(method="AdaBoost", **about, **sample.score(AdaBoost(**options)))
            for emphasis in (0, 1):
                scores = sample.score(BoostVE(emphasis=emphasis, **options))
                yield dict(method="BoostVE", emphasis=emphasis, **about, **scores)

            same_step = {"diversity": False, "emphasis": 0, **options}
            views = sample.fit(BoostVE(entropy=False, **same_step))
            yield dict(
                method="BoostMV-WNB", **about, **sample.data.score(views), bound=_bound(views)
            )
            yield dict(method="Entropy", **about, bound=_bound(sample.fit(BoostVE(**same_step))))
            for placebo, kind in {"shuffled": Shuffled, "uniform": Uniform}.items():
                bound = _bound(sample.fit(kind(**same_step)))
                yield dict(method="Placebo", placebo=placebo, **about, bound=bound)
