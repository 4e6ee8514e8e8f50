"""The verdicts on the stored trial. Every page takes its words and figures from here."""

from functools import cache
from math import ceil

import matplotlib.pyplot as plt
import pandas as pd

from sectcs.study.claims.draws import CORPORA, SEALED
from sectcs.study.claims.parts import METRICS, PARTS, Part
from sectcs.study.page import NOTHING, markdown
from sectcs.study.paths import RESULTS
from sectcs.study.specification_curve import add_legend, specification_curve
from sectcs.study.verdicts import HOLDS, REVERSED, Verdict, judge

BY_NAME = {part.name: part for part in PARTS}
HEADLINES = {  # the parts that open the findings, for a reader who has not met the methods
    "1b NB": "Weighing terms by what they say of the class (TEF-WA) beats TF-IDF, for naive Bayes",
    "4b": "Two chosen views of the terms (TV-SC) teach each other better than two random halves",
    "4a": "Two kinds of classifier (TV-DC) teach each other better than two of one kind",
    "6b": "Two independent halves of the terms (SC-PMID) beat two random halves",
    "7c": "Boosting over several views (BoostVE) beats naive Bayes",
    "8b": "Its measure of split votes lowers its error bound more than noise does",
    "9a": "Boosting with unlabelled text (SemiBoost-CR) beats naive Bayes",
    "9d": "It also beats a classifier that teaches itself",
}


@cache
def results_of(experiment: str) -> pd.DataFrame:
    """Read an experiment's stored rows. A choice is text, and is empty where it does not apply."""
    rows = pd.read_csv(RESULTS / f"claims-{experiment}.csv", dtype=str)
    return rows.astype({name: float for name in METRICS if name in rows} | {"draw": int})


@cache
def trial(name: str, sealed: bool = False) -> Verdict:
    """Judge a part on the five corpora, or on the `sealed` ones."""
    part = BY_NAME[name]
    rows = results_of(part.experiment)
    return judge(part.effects(rows[rows.corpus.isin(SEALED if sealed else CORPORA)]), part.margin)


def _with_levels(rows: pd.DataFrame, levels: dict[str, str]) -> pd.DataFrame:
    for choice, level in levels.items():
        rows = rows[rows[choice] == level]
    if rows.empty:
        raise ValueError(f"No reading has {levels}.")
    return rows


def effect(name: str, sealed: bool = False, **levels: str) -> float:
    """Return a part's mean effect over the readings and corpora that have these levels."""
    return float(_with_levels(trial(name, sealed).effects, levels).effect.mean())


def support(name: str, sealed: bool = False, word: str = HOLDS, **levels: str) -> str:
    """Say how many of a part's readings with these levels have the verdict `word`."""
    readings = _with_levels(trial(name, sealed).readings.reset_index(), levels)
    return f"{(readings.verdict == word).sum()} of {len(readings)}"


def parts_of(*claims: int) -> list[Part]:
    """Return the parts of some claims, in order."""
    return [part for part in PARTS if part.claim in claims]


def _table(rows: list[dict[str, str]]) -> str:
    header = list(rows[0])
    lines = [header, ["---"] * len(header), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _tally(verdict: Verdict) -> str:
    against = f", {verdict.count(REVERSED)} against" if verdict.count(REVERSED) else ""
    return f"**{verdict.word}**: {verdict.count()} of {len(verdict.readings)} for{against}"


def _movement(verdict: Verdict, unit: str) -> str:
    means = verdict.by(verdict.mover)
    levels = "; ".join(f"{level}: {mean:+z.1f}" for level, mean in means.items())
    return f"*{verdict.mover}* = {levels} {unit}".replace("_", " ")


def headline_table() -> str:
    """Return the main verdicts as Markdown, for the findings, the landing page and the README."""
    rows = [
        {
            "claim": claim,
            "gain": f"{effect(name):+z.1f}",
            "verdict (readings for it)": f"**{trial(name).word}** ({support(name)})",
            "on two sealed corpora": f"**{trial(name, True).word}** ({support(name, True)})",
        }
        for name, claim in HEADLINES.items()
    ]
    return _table(rows)


def verdict_table(*claims: int) -> str:
    """Return every part of some claims as Markdown."""
    rows = []
    for part in parts_of(*claims):
        main = trial(part.name, part.sealed_only)
        rows.append(
            {
                "part": f"{part.name.split()[0]}. {part.statement}",
                "verdict, and readings": NOTHING if part.sealed_only else _tally(main),
                "sealed corpora": _tally(trial(part.name, sealed=True)),
                "mean effect, by the choice that moves it most": _movement(main, part.unit),
            }
        )
    return _table(rows)


def show_verdicts(*claims: int) -> None:
    """Show the verdicts in a chapter, and say that they are stored."""
    markdown(
        f"{verdict_table(*claims)}\n\n*Stored trial. It was not computed in this run, and does not "
        "follow this page's parameters. `python make.py study claims` rewrites it.*"
    )


def show_curves(claim: int) -> None:
    """Draw the specification curve of each part of a claim."""
    parts = parts_of(claim)
    n_rows = ceil(len(parts) / 2)
    figure = plt.figure(figsize=(8, 3.4 * n_rows + 0.3), layout="constrained")
    panels = figure.subfigures(n_rows, 2, squeeze=False).flat
    for part, panel in zip(parts, panels, strict=False):
        main = trial(part.name, part.sealed_only)
        check = None if part.sealed_only else trial(part.name, sealed=True)
        title = f"{part.name}: {main.word}"
        specification_curve(main, title, check=check, unit=part.unit, figure=panel)
    add_legend(figure, None if parts[0].sealed_only else "sealed corpora")
    plt.show()
