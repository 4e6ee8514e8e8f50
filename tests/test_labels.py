import numpy as np
import pytest

from sectcs import EMNaiveBayes, WeightedNB
from sectcs.labels import as_labels, is_unlabelled, refuse_doubtful_minus_one

X = np.eye(4)


@pytest.mark.parametrize("make", [list, np.array])
@pytest.mark.parametrize("model", [WeightedNB(), EMNaiveBayes()])
def test_a_blank_label_is_unlabelled(model, make):
    y = make(["a", "b", "", " "])
    assert model.fit(X, y).classes_.tolist() == ["a", "b"]
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    "labels, hidden", [([-1, 1], 0), ([-2, -1, 0, 1], 0), ([-1, 0, 1, None], 1), ([-1, 0, 1, 2], 1)]
)
def test_minus_one_is_a_class_where_it_plainly_is_one(labels, hidden):
    assert is_unlabelled(as_labels(labels), "auto").sum() == hidden
    refuse_doubtful_minus_one(labels, "auto")


def test_minus_one_beside_0_and_1_must_be_explained():
    with pytest.raises(ValueError, match="unlabelled=None.*unlabelled=-1"):
        refuse_doubtful_minus_one([-1, 0, 1], "auto")
    for meaning in (None, -1):
        refuse_doubtful_minus_one([-1, 0, 1], meaning)
