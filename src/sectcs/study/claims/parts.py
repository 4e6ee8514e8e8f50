"""Each part of each claim: its contrast, readings, metrics and smallest effect of interest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from sectcs.arrays import Array
from sectcs.study.verdicts import paired_effects

SCORES = ("accuracy", "macro_f1")
METRICS = (*SCORES, "q", "cut_ratio", "bound", "member_accuracy", "disagreement", "from_previous")
MATCHED = 1000  # claim 1c: the terms of the plain selection whose score is to be reached


@dataclass(frozen=True)
class Part:
    """The statement that the first method of a `contrast` scores more than the second."""

    name: str
    statement: str
    experiment: str
    contrast: tuple[str, str]
    choices: tuple[str, ...]
    margin: float
    metrics: tuple[str, ...] = SCORES
    only: Mapping[str, list[str]] = field(default_factory=dict)  # the levels to keep
    prepare: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    between: tuple[str, str, str] | None = None  # a choice: the effect at one level less another
    allowance: float = 0  # how far the first may trail
    unit: str = "points"

    @property
    def claim(self) -> int:
        return int(self.name.split()[0][:-1])

    @property
    def sealed_only(self) -> bool:
        return self.experiment == "recipe"

    def effects(self, results: pd.DataFrame) -> pd.DataFrame:
        """Return the effect under each reading, on each corpus and draw."""
        for choice, levels in self.only.items():
            results = results[results[choice].isin(levels) | results[choice].isna()]
        if self.prepare:
            results = self.prepare(results)
        choices = [*self.choices, *(self.between or ())[:1], "labelling"]
        effects = paired_effects(results, *self.contrast, choices, self.metrics)
        if self.between:
            choice, first, second = self.between
            keys = list(effects.columns.drop([choice, "effect"]))
            levels = effects.pivot(index=keys, columns=choice, values="effect")
            effects = (levels[first] - levels[second]).reset_index(name="effect")
        return effects.assign(effect=effects.effect + self.allowance)


def first_reaching(target: float, x: Array, scores: Array) -> float:
    """Return the least `x` at which a broken line reaches the `target`, or else the last `x`.

    >>> first_reaching(75, np.array([1, 2, 3]), np.array([60, 70, 80]))
    2.5
    """
    place = np.argmax(scores >= target)
    if scores[place] < target:
        return float(x[-1])
    segment = slice(max(place - 1, 0), place + 1)
    return float(np.interp(target, scores[segment], x[segment]))


def halvings(results: pd.DataFrame) -> pd.DataFrame:
    """Replace each score by the halvings of the vocabulary at which it equals plain selection's."""
    results = results[results.method != "TF-IDF"].astype({"terms": int}).sort_values("terms")
    same = ["corpus", "labelling", "draw", "idf"]
    plain = results[(results.method == "Selection") & (results.terms == MATCHED)].set_index(same)
    rows = []
    for _, curve in results.groupby([*same, "method", "function", "power"], dropna=False):
        row = curve.iloc[0].to_dict()
        target = plain.loc[tuple(row[name] for name in same)]
        doublings = np.log2(curve.terms.to_numpy() / MATCHED)
        for metric in SCORES:
            row[metric] = -first_reaching(target[metric], doublings, curve[metric].to_numpy())
        rows.append(row)
    return pd.DataFrame(rows)


def _weights(name: str, rival: str, baseline: str, classifier: str) -> Part:
    full_name = {"NB": "naive Bayes"}.get(classifier, classifier)
    return Part(
        f"{name} {classifier}",
        f"TEF-WA beats {rival}, for {full_name}",
        experiment="weights",
        contrast=("TEF-WA", baseline),
        choices=("function", "power", "idf", "terms"),
        margin=0.5,
        only={"classifier": [classifier]},
    )


_BOOSTING = ("terms", "safeguards")
_RESAMPLING = ("confidence", "safeguards")

PARTS = (
    _weights("1a", "plain selection", "Selection", "NB"),
    _weights("1a", "plain selection", "Selection", "Rocchio"),
    _weights("1b", "TF-IDF", "TF-IDF", "NB"),
    _weights("1b", "TF-IDF", "TF-IDF", "Rocchio"),
    Part(
        "1c",
        "TEF-WA needs fewer terms for the same score",
        experiment="ladder",
        contrast=("TEF-WA", "Selection"),
        choices=("function", "power", "idf"),
        margin=0.25,
        prepare=halvings,
        unit="halvings",
    ),
    Part(
        "1d",
        "TEF-WA's gain grows with the labels",
        experiment="growth",
        contrast=("TEF-WA", "Selection"),
        choices=("function", "power", "idf", "terms"),
        margin=0.5,
        between=("labels", "200", "10"),
    ),
    Part(
        "2a",
        "IG and CHI select better than DF",
        experiment="filters",
        contrast=("IG or CHI", "DF"),
        choices=("function", "classifier", "terms"),
        margin=0.5,
    ),
    Part(
        "2b",
        "DF is within 2 points of IG and CHI",
        experiment="filters",
        contrast=("DF", "IG or CHI"),
        choices=("function", "classifier", "terms"),
        margin=0,
        allowance=2,
        unit="points of room left",
    ),
    Part(
        "2c",
        "MI selects worse than DF",
        experiment="filters",
        contrast=("DF", "MI"),
        choices=("combine", "classifier", "terms"),
        margin=0.5,
    ),
    Part(
        "3a",
        "Chinese words beat bigrams with few terms",
        experiment="units",
        contrast=("Words", "Bigrams"),
        choices=("classifier", "terms"),
        margin=0.5,
        only={"terms": ["100", "300"]},
    ),
    Part(
        "3b",
        "Bigrams beat words with many terms",
        experiment="units",
        contrast=("Bigrams", "Words"),
        choices=("classifier", "terms"),
        margin=0.5,
        only={"terms": ["30000", "100000"]},
    ),
    Part(
        "4a",
        "TV-DC beats TV-SC",
        experiment="views",
        contrast=("TV-DC", "TV-SC"),
        choices=("second", "safeguards"),
        margin=1,
        only={"measure": ["dm"]},
    ),
    Part(
        "4b",
        "TV-SC beats a random split",
        experiment="views",
        contrast=("TV-SC", "Co-Rnd"),
        choices=("measure", "safeguards"),
        margin=1,
    ),
    Part(
        "5a",
        "More diverse views co-train better",
        experiment="pairs",
        contrast=("Most diverse", "Least diverse"),
        choices=("labels", "safeguards"),
        margin=1,
    ),
    Part(
        "5b",
        "Diversity matters most with few labels",
        experiment="pairs",
        contrast=("Most diverse", "Least diverse"),
        choices=("safeguards",),
        margin=1,
        between=("labels", "3", "30"),
    ),
    Part(
        "6a",
        "PMID's views are more independent than random ones",
        experiment="splits",
        contrast=("Co-Rnd", "SC-PMID"),
        choices=("measure", "rest"),
        margin=2,
        metrics=("q", "cut_ratio"),
        only={"safeguards": ["on"]},  # they have not acted yet
        unit="hundredths",
    ),
    Part(
        "6b",
        "SC-PMID beats a random split",
        experiment="splits",
        contrast=("SC-PMID", "Co-Rnd"),
        choices=("measure", "rest", "safeguards"),
        margin=1,
    ),
    Part(
        "7a",
        "AdaBoost adds under 1 point to naive Bayes",
        experiment="boosting",
        contrast=("NB", "AdaBoost"),
        choices=_BOOSTING,
        margin=0,
        allowance=1,
        unit="points of room left",
    ),
    Part(
        "7b",
        "BoostMV-WNB beats naive Bayes",
        experiment="boosting",
        contrast=("BoostMV-WNB", "NB"),
        choices=_BOOSTING,
        margin=0.5,
    ),
    Part(
        "7c",
        "BoostVE beats naive Bayes",
        experiment="boosting",
        contrast=("BoostVE", "NB"),
        choices=(*_BOOSTING, "emphasis"),
        margin=0.5,
    ),
    Part(
        "7d",
        "BoostVE beats its views alone",
        experiment="boosting",
        contrast=("BoostVE", "BoostMV-WNB"),
        choices=(*_BOOSTING, "emphasis"),
        margin=0.5,
    ),
    Part(
        "8a",
        "Vote entropy gives a lower error bound than AdaBoost's rule",
        experiment="boosting",
        contrast=("BoostMV-WNB", "Entropy"),
        choices=_BOOSTING,
        margin=0.5,
        metrics=("bound",),
    ),
    Part(
        "8b",
        "Vote entropy gives a lower error bound than noise",
        experiment="boosting",
        contrast=("Placebo", "Entropy"),
        choices=(*_BOOSTING, "placebo"),
        margin=0.5,
        metrics=("bound",),
    ),
    Part(
        "8c",
        "Control: noise gives a lower error bound than AdaBoost's rule",
        experiment="boosting",
        contrast=("BoostMV-WNB", "Placebo"),
        choices=(*_BOOSTING, "placebo"),
        margin=0.5,
        metrics=("bound",),
    ),
    Part(
        "9a",
        "SemiBoost-CR beats naive Bayes",
        experiment="resampling",
        contrast=("SemiBoost-CR", "NB"),
        choices=_RESAMPLING,
        margin=1,
    ),
    Part(
        "9b",
        "Confident documents add accuracy",
        experiment="resampling",
        contrast=("High only", "NB"),
        choices=_RESAMPLING,
        margin=1,
        metrics=(*SCORES, "member_accuracy"),
    ),
    Part(
        "9c",
        "Unconfident documents add diversity",
        experiment="resampling",
        contrast=("SemiBoost-CR", "High only"),
        choices=_RESAMPLING,
        margin=0.5,
        metrics=("disagreement", "from_previous"),
    ),
    Part(
        "9d",
        "SemiBoost-CR beats self-training",
        experiment="resampling",
        contrast=("SemiBoost-CR", "Self-training"),
        choices=_RESAMPLING,
        margin=1,
    ),
    Part(
        "10a",
        "FewLabelClassifier beats an SVM on the labels alone",
        experiment="recipe",
        contrast=("FewLabelClassifier", "SVM"),
        choices=("labels",),
        margin=1,
    ),
    Part(
        "10b",
        "FewLabelClassifier beats self-training",
        experiment="recipe",
        contrast=("FewLabelClassifier", "Self-training"),
        choices=("labels",),
        margin=1,
    ),
)
