import json

import numpy as np
import pandas as pd
import pytest

from sectcs import BoostVE, Split
from sectcs.study.claims import draws, runner
from sectcs.study.claims.draws import Draw
from sectcs.study.claims.report import BY_NAME
from sectcs.study.claims.supervised import LADDER, Shuffled

WHERE = {"corpus": "c", "labelling": "equal", "draw": 0}


@pytest.fixture
def corpus(topics, monkeypatch):
    X, y = topics(n=400)
    data = Split(X[:300], y[:300], X[300:], y[300:])
    monkeypatch.setattr(draws, "counts_of", lambda *_: data)
    return data


def test_a_sample_hides_the_pool_and_holds_the_same_labels_without_it(corpus):
    with_pool = Draw("c", "equal", 0).sample(5, pool=100).data
    alone = Draw("c", "equal", 0).sample(5).data
    assert (len(with_pool.y), len(alone.y)) == (115, 15)
    assert with_pool.y[pd.notna(with_pool.y)].tolist() == alone.y.tolist()
    assert ((with_pool.X > 0).sum(axis=0) >= 2).all()


def test_validation_scores_on_training_documents(corpus):
    sample = Draw("c", "random", 0, validation=True).sample(5, pool=1000).data
    assert (len(sample.y), len(sample.y_test)) == (210, 90)


@pytest.mark.parametrize(("lead", "saved"), [(0, 0), (3, 0.75), (-2, -0.5), (-99, -2), (99, 2)])
def test_terms_saved_on_paper(lead, saved):
    """Each doubling of the terms is worth 4 points."""
    arms = [("Selection", None, None, 0), ("TEF-WA", "odds", "1", lead)]
    rows = pd.DataFrame(
        WHERE
        | {"method": method, "idf": "with", "function": function, "power": power, "terms": str(k)}
        | dict.fromkeys(["accuracy", "macro_f1"], 4 * np.log2(k) + gain)
        for method, function, power, gain in arms
        for k in LADDER
    )
    assert BY_NAME["1c"].effects(rows).effect.tolist() == pytest.approx([saved] * 2)


def test_a_trend_is_the_effect_at_one_size_minus_that_at_the_other():
    scores = {("Most diverse", "3"): 55, ("Least diverse", "3"): 50}
    scores |= {("Most diverse", "30"): 81, ("Least diverse", "30"): 80}
    rows = pd.DataFrame(
        WHERE
        | {"method": method, "labels": labels, "safeguards": "on", "accuracy": s, "macro_f1": s}
        for (method, labels), s in scores.items()
    )
    assert BY_NAME["5b"].effects(rows).effect.tolist() == [4, 4]


def test_the_shuffled_placebo_keeps_the_entropies_and_moves_them():
    tally = np.random.default_rng(0).multinomial(4, [0.7, 0.2, 0.1], 50)
    real, placebo = BoostVE()._vote_entropy(tally), Shuffled()._vote_entropy(tally)
    assert sorted(real) == sorted(placebo)
    assert (real != placebo).any()


def test_a_stopped_trial_does_only_the_runs_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "EXPERIMENTS", {"ladder": runner.EXPERIMENTS["ladder"]})
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    runs, table = tmp_path / "runs", tmp_path / "claims-ladder.csv"
    runner.run_claims(runs, tmp_path, ["r8"], 1)
    first = table.read_text()
    lost, kept = runs.iterdir()
    lost.unlink()
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"seconds": 6000}))
    runner.run_claims(runs, tmp_path, ["r8"], 1)
    assert table.read_text() == first
    assert 100 <= json.loads((tmp_path / "claims.json").read_text())["cpu_minutes"]["ladder"] < 101
