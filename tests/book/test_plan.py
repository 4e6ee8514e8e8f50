"""The plan, the defaults and the stored trial agree with today's code."""

import json

import pandas as pd
import pytest

import sectcs
from sectcs.classifiers.svm import LinearSVM
from sectcs.study.claims.draws import CHINESE, CORPORA, DRAWS, LABELLINGS, SEALED, Draw
from sectcs.study.claims.parts import PARTS
from sectcs.study.claims.report import results_of
from sectcs.study.claims.runner import EXPERIMENTS, code_digest, rows_of
from sectcs.study.paths import BOOK, RESULTS, ROOT


def test_the_plan_lists_each_part_with_its_choices_and_margin():
    plan = (BOOK / "plan.md").read_text("utf-8")
    rows = (f"| {p.name} | {p.statement} | {', '.join(p.choices)} | {p.margin:g} |" for p in PARTS)
    assert "|---|\n" + "\n".join(rows) + "\n\n" in plan


def test_the_defaults_are_those_that_validation_chose():
    lines = (ROOT / "benchmarks" / "results" / "choose_methods.md").read_text("utf-8").splitlines()
    cells = [[cell.strip(" `") for cell in line.split("|")[1:4]] for line in lines[2:-2]]
    chosen = {(method, name): level for method, name, level in cells if method in sectcs.__all__}
    for method in ("CoTraining", "TVSC", "TVDC", "SCPMID"):
        chosen[method, "pool_weight"] = chosen["SelfTraining", "pool_weight"]
    chosen["TVDC", "tolerance"] = chosen["TVSC", "tolerance"]
    chosen |= {("PMID", name): chosen["SCPMID", name] for name in ("measure", "rest")}

    assert chosen.pop(("TVDC", "other")) == "sharp SVM"
    assert sectcs.TVDC()._estimators()[1].get_params() == LinearSVM(sharpness=4).get_params()
    assert chosen.pop(("BoostVE", "views")) == "five"
    assert chosen == {(m, name): str(getattr(getattr(sectcs, m)(), name)) for m, name in chosen}


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_the_stored_trial_has_every_draw(experiment):
    corpora = {"units": CHINESE, "recipe": SEALED}.get(experiment, CORPORA + SEALED)
    sizes = results_of(experiment).groupby(["corpus", "labelling", "draw"]).size()
    assert set(sizes.index.unique("corpus")) == set(corpora)
    assert len(sizes) == len(corpora) * len(LABELLINGS) * DRAWS
    assert sizes.nunique() == 1


@pytest.mark.parametrize("experiment", [name for name in EXPERIMENTS if name != "recipe"])
def test_one_draw_is_reproduced(experiment):
    again = pd.DataFrame(rows_of(experiment, Draw("thucnews", "random", 3)))
    stored = results_of(experiment).query("corpus == 'thucnews' and labelling == 'random'")
    stored = stored[stored.draw == 3].reset_index(drop=True)
    pd.testing.assert_frame_equal(again[stored.columns], stored, check_dtype=False, atol=2e-3)


def test_the_manifest_is_of_todays_experiments():
    assert json.loads((RESULTS / "claims.json").read_bytes())["experiments"] == code_digest()
