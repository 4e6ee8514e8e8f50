"""FewLabelClassifier beside its targets for accuracy, calibration and safety.

This only summarises the stored runs of chapters 4 and 9.
"""

import pandas as pd
from report import write_table

from sectcs import paired_difference, summarise
from sectcs.study.hard_cases import least_gain
from sectcs.study.page import spread, widen
from sectcs.study.paths import RESULTS

KEYS = ["corpus", "size"]
OURS = "FewLabelClassifier"
TARGETS = {  # accuracy at 2 and at 10 labels per class
    "20news": (74, 81),
    "r8": (88, 94),
    "r52": (50, 88),
    "sogou": (78, 86.5),
    "thucnews": (65, 77),
    "banking77": (None, 77),
}


def accuracy(runs: pd.DataFrame) -> pd.DataFrame:
    has_target = [TARGETS.get(name, (None, None))[size > 2] for name, size in runs[KEYS].to_numpy()]
    runs = runs[pd.notna(has_target)]
    table = spread(summarise(runs, ["corpus", "size", "method"]), "method")
    means = runs[runs.method == OURS].groupby(["corpus", "size"]).mean(numeric_only=True)
    target = pd.Series([TARGETS[name][size > 2] for name, size in table.index], table.index)
    table["target"] = target.map("{:g}".format)
    table["met"] = (means.accuracy.reindex(table.index) >= target).map({True: "yes", False: "no"})
    table["calibration error (target 0.10 at 10)"] = means.calibration_error.map("{:.3f}".format)
    return table.rename_axis(["corpus", "labels per class"]).reset_index()


def verdict(target: str, changes: pd.Series, floor: float) -> dict[str, str]:
    """Count the settings that reach `floor`, and name the worst."""
    worst = changes.idxmin()
    where = ", ".join(map(str, worst)) if isinstance(worst, tuple) else worst
    return {
        "target": target,
        "met in": f"{(changes.round(1) >= floor).sum()} of {len(changes)}",
        "worst": f"{changes.min():.1f} ({where})",
    }


def against_equal(runs: pd.DataFrame, labelling: str) -> pd.Series:
    """Give each corpus and method's change in accuracy from the equal draw."""
    runs = runs.rename(columns={"method": "by", "labelling": "method"})
    change = paired_difference(runs, "equal", ["corpus", "by", "size"])["mean"]
    return change.xs(labelling, level="method").droplevel("size")


def safety(headline: pd.DataFrame) -> pd.DataFrame:
    names = ("04-labelling", "09-labelling", "09-hard", "09-catch-all")
    book, drawn, hard, caught = (pd.read_csv(RESULTS / f"{name}.csv") for name in names)
    book = book[~book.method.isin(["NB", "Self-training, labelled shares"])]
    equal = headline[(headline.method == OURS) & headline.corpus.isin(drawn.corpus)]
    drawn = pd.concat([drawn, equal.assign(labelling="equal")])
    ours = drawn[drawn.method == OURS]
    at_random = pd.concat([ours, book[book.method == "Self-training"]])
    at_random = at_random[at_random.corpus.isin(["20news", "thucnews"])]
    caught = caught[caught.method == "catch_all"].groupby("corpus").mean(numeric_only=True)
    more, near = "45 more labels for one class cost at most", "At most 1 below the best of 3 SVMs"
    rows = [
        verdict(f"{more} 1", against_equal(ours, "lopsided"), -1),
        verdict(f"{more} 2: the book's methods", against_equal(book, "lopsided"), -2),
        verdict("Random labels cost at most 2", against_equal(at_random, "random"), -2),
        verdict(f"{near}: the corpora", least_gain(drawn, OURS)["mean"], -1),
        verdict(f"{near}: the hard cases", least_gain(hard, OURS)["mean"], -1),
        verdict("Catch-all class: accuracy 82", caught.accuracy, 82),
        verdict("Catch-all class: macro-F1 73", caught.macro_f1, 73),
    ]
    return pd.DataFrame(rows)


if __name__ == "__main__":
    sweep = widen(pd.read_csv(RESULTS / "09-sweep.csv"), smoothing=3)
    headline = sweep.rename(columns={"labels_per_class": "size"})
    write_table("few_label_accuracy", accuracy(headline[headline["size"] <= 10]))
    write_table("few_label_safety", safety(headline))
