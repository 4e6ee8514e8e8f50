"""Choose the defaults of the source's methods on validation splits, as `book/plan.md` lays down.

A method starts from the first level of each of its choices. The choices are then taken in order,
and each keeps its first level unless another scores at least `WORTH` points more.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from report import write_table
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import SelfTrainingClassifier

import sectcs
from sectcs import TEFWA, Rocchio, TermWeighting, WeightedNB
from sectcs.classifiers.svm import LinearSVM
from sectcs.features.tefwa import candidate_views
from sectcs.study.claims.draws import CORPORA, LABELLINGS, POOL, Draw
from sectcs.study.claims.runner import workers

WORTH = 0.2
DRAWS = 3
SECOND = {
    "Rocchio": Rocchio(gamma=1),
    "SVM": LinearSVM(sharpness=1),
    "sharp SVM": LinearSVM(sharpness=4),
}
VIEWS = {
    "five": [None, TEFWA("odds", p=1), *candidate_views(["chi", "mi"], [None], [0.5])]
    + [TEFWA("ig", p=0.25)],
    "seven functions": candidate_views(ks=[None], ps=[0.5]),
    "seven selections": candidate_views(ks=[0.25], ps=[0.5]),
}
CHOICES: dict[str, dict[str, list[Any]]] = {
    "TEFWA": {"function": ["odds", "chi", "mi", "ig", "ece", "wet", "df"], "p": [0.5, 0.25, 1]},
    "SelfTraining": {"pool_weight": [0.3, 0.1, 1]},
    "TVSC": {"tolerance": [0.9, 0.8, 0.97]},
    "TVDC": {"other": list(SECOND)},
    "SCPMID": {"rest": ["dependence", "random"], "measure": ["mi", "chi"]},
    "BoostVE": {
        "views": list(VIEWS),
        "learning_rate": [0.1, 0.03, 0.3, 1],
        "leave_one_out": [True, False],
        "emphasis": [0, 1],
    },
    "SemiBoost": {"sample": [0.5, 0.1]},
    "SemiBoostCR": {
        "confidence": ["neighbours", "gap", "pulls"],
        "learning_rate": [0.03, 0.1, 0.3],
        "pool_weight": [1, 0.3],
        "high": [0.12, 0.06, 0.25],
        "low": [0.05, 0.02, 0.1],
    },
    "scikit-learn's self-training": {
        "alpha": [0.01, 0.03, 0.1],
        "threshold": [0.5, 0.25, 0.75],
        "fit_prior": [False, True],
    },
}
INHERITS = {"TVSC": "SelfTraining", "TVDC": "TVSC", "SCPMID": "SelfTraining"}
LABELS = {"TEFWA": 50, "BoostVE": 100}  # per class; the other methods get 10, and a pool


def estimators(method: str, settings: dict[str, Any]) -> list[Any]:
    if method == "TEFWA":
        return [kind(view=TEFWA(**settings)) for kind in (WeightedNB, Rocchio)]
    if method.startswith("scikit-learn"):
        bayes = MultinomialNB(alpha=settings["alpha"], fit_prior=settings["fit_prior"])
        return [
            make_pipeline(TermWeighting(), SelfTrainingClassifier(bayes, settings["threshold"]))
        ]
    named = {"other": SECOND, "views": VIEWS}
    values = {key: named[key][v] if key in named else v for key, v in settings.items()}
    return [getattr(sectcs, method)(**values)]


def score_on(draw: Draw, method: str, settings: dict[str, Any]) -> float:
    sample = draw.sample(LABELS[method]) if method in LABELS else draw.sample(10, POOL)
    return np.mean([[*sample.score(each).values()] for each in estimators(method, settings)])


def choose(method: str, settings: dict[str, Any], score: Callable[..., float]) -> list[list[str]]:
    """Settle a method's `settings`, and return a row of the table for each choice."""
    settings |= {name: levels[0] for name, levels in CHOICES[method].items()}
    best = score(method, settings)
    rows = []
    for name, (first, *others) in CHOICES[method].items():
        scores = {first: best} | {v: score(method, settings | {name: v}) for v in others}
        leader = max(scores, key=scores.__getitem__)
        settings[name] = leader if scores[leader] >= best + WORTH else first
        best = scores[settings[name]]
        tried = "; ".join(f"{level}: {value:.2f}" for level, value in scores.items())
        rows.append([method, f"`{name}`", str(settings[name]), tried])
        print(*rows[-1], flush=True)
    return rows


if __name__ == "__main__":
    pool = workers()
    draws = [Draw(*each, validation=True) for each in product(CORPORA, LABELLINGS, range(DRAWS))]

    def mean_score(method: str, settings: dict[str, Any]) -> float:
        return np.mean(pool.map(partial(score_on, method=method, settings=settings), draws, 1))

    chosen: dict[str, dict[str, Any]] = {}
    table = []
    for method in CHOICES:
        chosen[method] = dict(chosen.get(INHERITS.get(method, ""), {}))
        table += choose(method, chosen[method], mean_score)
    pool.close()
    columns = ["method", "choice", "chosen", "level: score"]
    write_table("choose_methods", pd.DataFrame(table, columns=columns))
