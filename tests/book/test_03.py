"""What chapter 3's prose asserts, checked on its stored run."""

import pandas as pd
import pytest

from sectcs import paired_difference, summarise
from sectcs.study.paths import RESULTS


@pytest.fixture(scope="module")
def said(chapter):
    return chapter("03")


def test_claim_1(said):
    assert max(abs(said["nb_chi_gain"]), abs(said["nb_ig_gain"])) < 1
    assert said["rocchio_df_gain"] < said["rocchio_ig_gain"] < -3
    assert said["nb_all"] > said["nb_few"] > 0


def test_claim_2(said):
    table = pd.read_csv(RESULTS / "03-selection.csv")
    for _, rows in table[table.terms == 500].groupby("corpus"):
        mean = summarise(rows)["mean"]
        assert mean.idxmax() in ("ig", "ece", "chi")
        assert mean["mi"] < mean.drop("mi").min() - 20
    assert said["df_large"] < 1 < 10 < said["df_most"]
    assert said["chi_r52"] > 3


def test_claim_3(said):
    assert said["words_lead"] > said["bigrams_behind"] > 0
    live = said["results"][said["results"].experiment == "bigrams"]
    lead = paired_difference(live, "word", "terms")["mean"]
    assert lead.iloc[0] < 0 < lead.iloc[-1]


def test_where_it_fails(said):
    assert said["share_idf"] < said["share_odds"] < said["share_none"] < said["share_ig"]
    assert said["leaky"] > 80
    assert said["honest"] == pytest.approx(50, abs=8)


def test_kl_and_entropy_fail_as_filters(said):
    assert max(said["more_kl"], said["more_entropy"]) < said["more_chi"] - 30
    assert said["more_chi, tokens"] == pytest.approx(said["more_chi"], abs=1.5)
    assert said["more_chi, averaged"] == pytest.approx(said["more_chi"], abs=1.5)
