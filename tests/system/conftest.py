import numpy as np
import pandas as pd
import pytest

from sectcs import cli


@pytest.fixture
def sectcs(capsys):
    """Run a command line, check its exit status, and return what it printed."""

    def run(line, status=0):
        with pytest.raises(SystemExit) as exit:
            cli.run_command(line.split())
        printed = capsys.readouterr()
        assert exit.value.code == status, printed.err
        return printed

    return run


@pytest.fixture(scope="session")
def tickets():
    """Make a corpus of short texts, in which each of three classes favours its own words."""
    words = {
        "billing": "invoice refund charge payment card price 发票 退款".split(),
        "shipping": "parcel courier delivery late address box 快递 包裹".split(),
        "tech": "crash login password update screen error 密码 系统".split(),
    }
    common = [word for own in words.values() for word in own] + "please help today order".split()

    def make(n=60, labelled=None, seed=0):
        rng, labels = np.random.default_rng(seed), [list(words)[i % 3] for i in range(n)]
        texts = [" ".join([*rng.choice(words[x], 4), *rng.choice(common, 3)]) for x in labels]
        shown = [x if labelled is None or i < labelled else None for i, x in enumerate(labels)]
        return pd.DataFrame({"text": texts, "label": shown, "split": "train"})

    return make
