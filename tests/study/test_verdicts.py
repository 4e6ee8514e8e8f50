import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sectcs import judge, paired_effects, specification_curve
from sectcs.study.verdicts import outcome, verdict_of_part

NOISE = np.tile([-0.1, 0.1], 5)


def effects(**by_corpus):
    return pd.DataFrame(
        {"corpus": corpus, "draw": draw, "metric": "accuracy", "effect": mean + noise}
        for corpus, mean in by_corpus.items()
        for draw, noise in enumerate(NOISE)
    )


def test_an_outcome_agrees_with_the_t_tests():
    rng = np.random.default_rng(0)
    seen = set()
    for _ in range(300):
        draws = rng.normal(rng.uniform(-2, 2), rng.uniform(0.2, 3), 10)
        above = stats.ttest_1samp(draws, -1, alternative="greater").pvalue
        below = stats.ttest_1samp(draws, 1, alternative="less").pvalue
        if stats.ttest_1samp(draws, 0).pvalue < 0.05 and abs(draws.mean()) >= 1:
            expected = "holds" if draws.mean() > 0 else "reversed"
        else:
            expected = "equivalent" if max(above, below) < 0.05 else "inconclusive"
        assert outcome(draws, 1) == expected
        seen.add(expected)
    assert len(seen) == 4


def test_a_sure_but_tiny_effect_is_equivalent_and_one_draw_settles_nothing():
    assert outcome(0.15 + NOISE / 10, 0.5) == "equivalent"
    assert outcome(np.zeros(10), 0.5) == "equivalent"
    assert outcome([9], 0.5) == "inconclusive"


def test_a_win_does_not_hide_losses():
    assert judge(effects(a=20, b=-2, c=-2, d=-2), 1).word == "mixed"
    assert judge(effects(a=3, b=2, c=0), 1).word == "holds"
    assert judge(effects(a=-3, b=-2, c=0), 1).word == "reversed"


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"holds": 6, "mixed": 2}, "holds"),
        ({"holds": 7, "reversed": 1}, "mixed"),
        ({"holds": 5, "equivalent": 3}, "mixed"),
        ({"reversed": 6, "inconclusive": 2}, "reversed"),
        ({"reversed": 7, "holds": 1}, "mixed"),
        ({"equivalent": 6, "holds": 2}, "equivalent"),
        ({"equivalent": 4, "inconclusive": 2, "holds": 2}, "inconclusive"),
        ({"mixed": 8}, "mixed"),
    ],
)
def test_the_rule_for_a_part(counts, expected):
    assert verdict_of_part([word for word, n in counts.items() for _ in range(n)]) == expected


@pytest.fixture
def results():
    gains = {("Base", None): 0, ("Mine", "SVM"): 2, ("Mine", "$Rocchio$"): -3}
    return pd.DataFrame(
        {"method": method, "second": second, "draw": draw}
        | dict.fromkeys(["accuracy", "macro_f1"], 50 + 4 * draw + gain * (1 + NOISE[draw]))
        for (method, second), gain in gains.items()
        for draw in range(10)
    )


def test_a_baseline_is_paired_with_each_level_of_a_choice_that_it_lacks(results):
    verdict = judge(paired_effects(results, "Mine", "Base", "second"), 1)
    assert str(verdict) == "mixed: 2 of 4 readings support the claim"
    assert verdict.readings.verdict["SVM", "accuracy"] == "holds"
    assert verdict.mover == "second"
    assert verdict.by("second").to_dict() == {"$Rocchio$": -3, "SVM": 2}
    assert judge(paired_effects(results, "Base", "Mine", "second"), 1).by("second")["SVM"] == -2


def test_what_cannot_be_paired_is_refused(results):
    with pytest.raises(ValueError, match="Name what differs"):
        paired_effects(results, "Mine", "Base")
    with pytest.raises(ValueError, match="same corpora and draws"):
        paired_effects(results[1:], "Mine", "Base", "second")
    with pytest.raises(ValueError, match="same corpora and draws"):
        paired_effects(
            results[:10].pipe(lambda base: pd.concat([base, results[10:15]])), "Mine", "Base"
        )
    with pytest.raises(ValueError, match="No method is named 'NB'"):
        paired_effects(results, "Mine", "NB", "second")
    with pytest.raises(ValueError, match="no column size"):
        paired_effects(results, "Mine", "Base", "size")
    with pytest.raises(ValueError, match="same draws"):
        judge(effects(a=1, b=2)[1:], 1)
    with pytest.raises(ValueError, match="margin must"):
        judge(effects(a=1), -1)


def test_the_curve_orders_the_readings_above_their_choices(results):
    figure = specification_curve(judge(paired_effects(results, "Mine", "Base", "second"), 1))
    top, bottom = figure.axes
    drawn = {line.get_marker(): line.get_xydata().tolist() for line in top.lines}
    assert (drawn["v"], drawn["^"]) == ([[0, -3], [1, -3]], [[2, 2], [3, 2]])
    names = [label.get_text() for label in bottom.get_yticklabels()]
    assert names[:2] == [r"second: \$Rocchio\$", "second: SVM"]
    assert bottom.lines[1].get_xdata().tolist() == [2, 3]
    plt.close(figure)
