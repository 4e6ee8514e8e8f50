"""Summaries and digests, and a folder that the code of format 1 wrote."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import ttest_rel

import sectcs
from sectcs.cli import run_command
from sectcs.study.paths import RESULTS
from sectcs.study.sweep.digest import source_digest
from sectcs.study.sweep.folder import OUTPUTS, SWEEP, read_results, summarise_folder
from sectcs.study.sweep.summary import latex, summary_of


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).with_name("sweep-format-1"), tmp_path / "old")


def test_a_folder_of_format_1_opens_whole(old):
    stored, results = pd.read_csv(old / "results.csv"), read_results(old)
    assert json.loads((old / "manifest.json").read_bytes())["format"] == 1
    pd.testing.assert_frame_equal(results[list(stored)], stored)
    assert (set(results.corpus), set(results.experiment)) == ({"20news"}, {"main"})
    known = [name for name in OUTPUTS if (old / name).exists() and SWEEP.made(old / name)]
    assert known == ["results.csv", "results.png", "manifest.json"]


def test_it_is_summarised_with_paired_differences_and_left_as_it_was(old):
    before = {path: path.read_bytes() for path in old.rglob("*.*")}
    for _ in range(2):  # the second replaces the first
        with pytest.raises(SystemExit, match="^0$"):
            run_command(["sweep", str(old), "--baseline", "nb, tf-idf"])
    assert before == {path: path.read_bytes() for path in before}

    setting = "labels_per_class == 5 and metric == 'accuracy'"
    draws = pd.read_csv(old / "results.csv").query(setting).groupby("method").value
    ours, base = (draws.get_group(name).to_numpy() for name in ("Rocchio, TEF-WA", "NB, TF-IDF"))
    low, high = ttest_rel(ours, base).confidence_interval()
    row = pd.read_csv(old / "summary.csv").query(setting).set_index("method").loc["Rocchio, TEF-WA"]
    found = row[["n", "mean", "difference", "difference_low", "difference_high"]].tolist()
    assert found == pytest.approx([3, ours.mean(), (ours - base).mean(), low, high], abs=1e-4)
    gain = rf"$-${(base - ours).mean():.1f} $\pm$ {(high - low) / 2:.1f}"
    assert gain in (old / "summary.tex").read_text(encoding="utf-8")


def test_a_wrong_baseline_a_newer_format_and_another_folder_are_refused(old):
    with pytest.raises(ValueError, match="cannot be 'Bayes'. Choose from NB, Selection"):
        summarise_folder(old, "Bayes")
    with pytest.raises(ValueError, match="has no results.csv"):
        summarise_folder(old / "runs")
    manifest = old / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(ValueError, match="from a newer sectcs"):
        summarise_folder(old)


def test_names_stay_text_in_latex():
    rows = [
        (corpus, method, draw, "accuracy", 50 + draw * gain)
        for corpus in ("/data/[5%]_$<&.csv", "r8")
        for method, gain in {"NB": 0, r"my_\way": 1}.items()
        for draw in range(3)
    ]
    table = latex(summary_of(pd.DataFrame(rows, columns="corpus method draw metric value".split())))
    assert r"\emph{corpus {[}5\%]\_\$\textless{}\&.csv}" in table
    assert r"NB & 50.0 $\pm$ 0.0 & -- \\" in table
    assert r"my\_\textbackslash{}way & 51.0 $\pm$ 2.5 & +1.0 $\pm$ 2.5 \\" in table


def test_a_large_sweep_becomes_several_tables_and_may_have_parameters_named_low_and_draws():
    results = pd.read_csv(RESULTS / "07-sweep.csv")
    table = latex(summary_of(results))
    assert table.count(r"\begin{table}") > 1
    assert table.count("SemiBoost-CR &") == len(results.groupby(list(results)[:-4]))


@pytest.mark.parametrize(
    ("file", "old_text", "new_text", "moves"),
    [
        ("cli.py", "Train a model", "Fit a model", False),
        ("study/render.py", "--quiet", "-q", False),
        ("evaluation/intervals.py", "one value gives", "a single value\n    gives", False),
        ("evaluation/intervals.py", "len(values) < 2:", "len(values) < 2:  # why", False),
        ("evaluation/intervals.py", "= 0.95", "= 0.9", True),
        ("study/page.py", "results.round(3)", "results.round(2)", True),
    ],
)
def test_the_engines_digest_follows_only_code_that_can_move_a_result(
    tmp_path, file, old_text, new_text, moves
):
    for name in ("cli.py", "study/render.py", "study/page.py", "evaluation/intervals.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(Path(sectcs.__file__).parent / name, tmp_path / name)
    before, code = source_digest(tmp_path), (tmp_path / file).read_text(encoding="utf-8")
    assert old_text in code
    edited = code.replace(old_text, new_text)
    (tmp_path / file).write_text(edited, encoding="utf-8")
    assert (source_digest(tmp_path) != before) == moves
