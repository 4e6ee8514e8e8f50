"""The experiments on claims 4, 5, 6, 9 and 10, which use a pool.

Each yields the rows of one draw: a method, the choices that apply to it, and its scores.
"""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sectcs.arrays import best_first
from sectcs.base import read_counts
from sectcs.classifiers.classic import svm
from sectcs.classifiers.naive_bayes import WeightedNB
from sectcs.classifiers.rocchio import Rocchio
from sectcs.classifiers.svm import LinearSVM
from sectcs.ensemble.semiboost_cr import CONFIDENCES, SemiBoostCR
from sectcs.evaluation.diversity import diversity
from sectcs.features.weighting import TermWeighting
from sectcs.fewlabel.classifier import FewLabelClassifier
from sectcs.graph.bisection import relative_cut
from sectcs.graph.propagation import neighbour_graph
from sectcs.semi.co_training import CoTraining
from sectcs.semi.dependence import mid_model
from sectcs.semi.pmid import SCPMID
from sectcs.semi.self_training import SelfTraining
from sectcs.semi.two_views import TVDC, TVSC, accurate_pairs
from sectcs.study.claims.draws import POOL, SEALED, Draw, Sample, counts_of, texts_of
from sectcs.study.claims.supervised import Rows

SAFEGUARDS: dict[str, dict[str, Any]] = {"on": {}, "off": {"shares": "predicted", "pool_weight": 1}}
CR_SAFEGUARDS: dict[str, dict[str, Any]] = {"on": {}, "off": {"balance": False, "pool_weight": 1}}
SECOND_LEARNERS = {"Rocchio": Rocchio(gamma=1), "SVM": LinearSVM()}


def views(draw: Draw) -> Rows:
    """Claim 4."""
    sample = draw.sample(10, POOL)
    for safeguards, options in SAFEGUARDS.items():
        yield dict(method="Co-Rnd", safeguards=safeguards, **sample.score(CoTraining(**options)))
        for measure in ("dm", "double_fault"):
            scores = sample.score(TVSC(measure=measure, **options))
            yield dict(method="TV-SC", measure=measure, safeguards=safeguards, **scores)
        for second, other in SECOND_LEARNERS.items():
            scores = sample.score(TVDC(other=other, **options))
            yield dict(method="TV-DC", measure="dm", second=second, safeguards=safeguards, **scores)


def pairs(draw: Draw) -> Rows:
    """Claim 5: among the accurate pairs of views, co-train the most and the least diverse."""
    for labels in (3, 30):
        sample = draw.sample(labels, POOL)
        judged = sample.fit(TVSC(rounds=0))
        good = accurate_pairs(judged.accuracy_[:1], judged.tolerance)
        ranked = good[best_first(judged.diversity_["dm"][*good.T])]
        for method, pair in {"Most diverse": ranked[0], "Least diverse": ranked[-1]}.items():
            candidates = [judged.candidates_[place] for place in pair]
            for safeguards, options in SAFEGUARDS.items():
                scores = sample.score(TVSC(candidates=candidates, **options))
                yield dict(method=method, labels=labels, safeguards=safeguards, **scores)


def splits(draw: Draw) -> Rows:
    """Claim 6. Dependence is measured on the test documents, with their true classes."""
    sample = draw.sample(10, POOL)
    data = sample.data
    frequency = np.bincount(data.X.indices)
    core = best_first(frequency)[: min(SCPMID().n_core, len(frequency)) // 2 * 2]
    held_out = mid_model(read_counts(data.X_test)[:, core], pd.factorize(data.y_test)[0])

    def rows(splitter: Any, **about: Any) -> Rows:
        untaught = sample.fit(splitter)
        q = diversity(untaught.member_predictions(data.X_test), data.y_test)["q"]
        cut = relative_cut(held_out, np.isin(core, untaught.views_[0]))
        for safeguards, options in SAFEGUARDS.items():
            scores = sample.score(CoTraining(views=untaught.views_, **options))
            yield dict(**about, safeguards=safeguards, **scores, q=100 * q, cut_ratio=100 * cut)

    yield from rows(CoTraining(rounds=0), method="Co-Rnd")
    for measure, rest in product(["mi", "chi"], ["dependence", "random"]):
        splitter = SCPMID(measure=measure, rest=rest, rounds=0)
        yield from rows(splitter, method="SC-PMID", measure=measure, rest=rest)


def about_members(model: Any, X: Any, y: Any) -> dict[str, float]:
    """Return the members' mean accuracy, and how often just one of two is right, in percent."""
    said = model.member_predictions(X)
    right = said == y
    if len(said) < 2:
        return {"member_accuracy": 100 * right.mean(), "disagreement": 0, "from_previous": 0}
    return {
        "member_accuracy": 100 * right.mean(),
        "disagreement": 100 * diversity(said, y)["disagreement"],
        "from_previous": 100 * np.mean(right[1:] != right[:-1]),
    }


def resampling(draw: Draw) -> Rows:
    """Claim 9."""
    sample = draw.sample(10, POOL)
    data = sample.data
    graph = neighbour_graph(TermWeighting().fit_transform(data.X), SemiBoostCR().neighbours)
    alone = sample.score(WeightedNB())
    yield dict(method="NB", **alone, member_accuracy=alone["accuracy"])
    for safeguards, options in SAFEGUARDS.items():
        scores = sample.score(SelfTraining(**options))
        yield dict(method="Self-training", safeguards=safeguards, **scores)
    forms: dict[str, dict[str, Any]] = {"SemiBoost-CR": {}, "High only": {"low": 0}}
    for method, safeguards, confidence in product(forms, CR_SAFEGUARDS, CONFIDENCES):
        options = forms[method] | CR_SAFEGUARDS[safeguards]
        model = SemiBoostCR(confidence=confidence, random_state=sample.seed, **options)
        model.fit(data.X, data.y, graph=graph)
        scores = data.score(model) | about_members(model, data.X_test, data.y_test)
        yield dict(method=method, confidence=confidence, safeguards=safeguards, **scores)


def recipe(draw: Draw) -> Rows:
    """Claim 10: the book's own default as users get it, from text and with the whole pool."""
    if draw.corpus not in SEALED:
        return
    texts = texts_of(draw.corpus)
    for labels in (2, 10, 50):
        y = draw.labels(texts, labels)
        counts = Sample(replace(counts_of(draw.corpus, "auto"), y=y), draw.number)
        yield dict(method="SVM", labels=labels, **counts.score(svm()))
        yield dict(method="Self-training", labels=labels, **counts.score(SelfTraining()))
        scores = Sample(replace(texts, y=y), draw.number).score(FewLabelClassifier())
        yield dict(method="FewLabelClassifier", labels=labels, **scores)
