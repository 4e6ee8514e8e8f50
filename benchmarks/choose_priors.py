"""Choose the constants of `sectcs.semi.priors` on validation splits.

Each is varied with the others at their values in force. The error is the percentage of the pool
that the estimate puts in the wrong class, averaged over corpora, kinds of draw and label counts.
"""

from functools import partial
from unittest.mock import Mock, patch

import numpy as np
import pandas as pd
from report import write_table

from sectcs import Split, TermWeighting, load_corpus
from sectcs.base import read_counts, read_labels
from sectcs.semi import priors
from sectcs.study.hard_cases import skewed

CORPORA = ["20news", "r8", "r52", "thucnews", "sogou", "webkb", "banking77", "mr", "waimai"]
DRAWS = [
    ("equal", 2),
    ("equal", 10),
    ("equal", 50),
    ("random", 3),
    ("random", 10),
    ("lopsided", 5),
    ("keyword", 10),
]
TRIED = {
    "TOO_ALIKE": [-100, 0.5, 1, 1.5, 2, 3, 100],
    "TOO_EVEN": [0, 0.01, 0.05, 0.2],
    "LABEL_NOISE": [0.01, 1, 1.5, 2, 3],
    "VOTE_NOISE": [1, 2, 3, 4, 6],
    "STRETCH": [0, 0.5, 1, 1.5, 2],
}


def evidence(data: Split, labelling: str, size: int, draw: int) -> dict:
    """Work out once all that does not depend on the constants."""
    X = read_counts(data.X)
    classes, codes = read_labels(data.draw(size, draw, labelling=labelling), X)
    rows = TermWeighting().learn(X).apply(X)
    true = pd.Series(data.y[codes < 0]).value_counts().reindex(classes, fill_value=0)
    return {
        "codes": codes,
        "likeness": priors.likeness(X, np.flatnonzero(codes >= 0)),
        "votes": priors.count_votes(partial(priors.bayes_scores, rows, codes < 0), codes),
        "true": true.to_numpy() / true.sum(),
    }


def error(case: dict) -> float:
    known = {"likeness": lambda *_: case["likeness"], "count_votes": lambda *_: case["votes"]}
    with patch.multiple(priors, **known):
        estimate = priors.estimate_priors(None, case["codes"], classify=Mock())
    return 50 * np.abs(estimate - case["true"]).sum()


if __name__ == "__main__":
    corpora = {name: Split.counts(load_corpus(name)).validation() for name in CORPORA}
    bent = [skewed(corpora[name]) for name in ("20news", "thucnews")]
    cases = [
        evidence(data, labelling, size, draw)
        for data in [*corpora.values(), *bent]
        for labelling, size in DRAWS
        for draw in range(5)
    ]
    table = []
    for name, values in TRIED.items():
        errors = []
        for value in values:
            with patch.object(priors, name, value):
                errors.append(f"{value:g}: {np.mean([error(case) for case in cases]):.1f}")
        table.append([f"`{name}`", f"{getattr(priors, name):g}", "; ".join(errors)])
    columns = ["constant", "in force", "value: error"]
    write_table("choose_priors", pd.DataFrame(table, columns=columns))
