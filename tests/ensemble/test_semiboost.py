import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from sectcs import SemiBoost, SemiBoostCR, TermWeighting, WeightedNB
from sectcs.ensemble.semiboost import pulls
from sectcs.ensemble.semiboost_cr import judge, net_pull
from sectcs.graph.propagation import averaging, neighbour_graph


@pytest.fixture(scope="module")
def few(topics):
    X, y = topics(406, 3, 150, 12)
    return X, y, np.where(np.arange(406) < 6, y, -1)


def test_two_classes_give_the_papers_p_and_q():
    rng = np.random.default_rng(0)
    H, y = rng.normal(size=5), np.array([1, -1, 1])
    to_labelled, within = rng.random((5, 3)), rng.random((5, 5))
    to_labels = np.column_stack([to_labelled @ (y == 1), to_labelled @ (y == -1)])
    p, q = pulls(np.column_stack([H, -H]), to_labels, sparse.csr_array(within))
    for i in range(5):
        for found, sign in ((p, 1), (q, -1)):
            labelled = sum(to_labelled[i, j] for j in range(3) if y[j] == sign)
            pool = sum(within[i, j] * np.exp(sign * (H[j] - H[i])) for j in range(5))
            assert found[i, 0] == pytest.approx(labelled * np.exp(-2 * sign * H[i]) + pool)
    assert_allclose(p[:, 0], q[:, 1])


@pytest.mark.parametrize("n_classes", [2, 4])
def test_every_semiboost_member_lowers_the_objective(n_classes, topics):
    X, y = topics(120, n_classes, 60, 10)
    model = SemiBoost(rounds=6, neighbours=8).fit(X, np.r_[y[:12], [-1] * 108])
    S = neighbour_graph(TermWeighting().fit_transform(X), 8).toarray()
    signs = lambda labels: np.where(labels[:, None] == np.arange(n_classes), 1, -1)  # noqa: E731
    H, objective = np.zeros((108, n_classes)), []
    for said, record in zip(model.member_predictions(X[12:]), model.history_, strict=True):
        H += record["vote"] * signs(said)
        labelled = S[12:, :12, None] * np.exp(-2 * H[:, None] * signs(y[:12]))
        pool = S[12:, 12:, None] * np.exp(H[:, None] - H)
        objective.append(labelled.sum() + 12 / 108 * pool.sum())
    assert len(objective) > 2
    assert (np.diff(objective) < 0).all()


def test_the_two_confidences_on_paper():
    posterior = np.array([[0.9, 0.1], [0.5, 0.5], [0.25, 0.75], [0.4, 0.6]])
    similar = sparse.csr_array([[0, 0.6, 0.2, 0], [0.6, 0, 0, 0], [0.2, 0, 0, 0], [0, 0, 0, 0]])
    verdict = judge(posterior, np.array([-1, 1, -1, -1]), averaging(similar))
    assert_allclose(verdict["gap"], [0.8, 0, 0.5, 0.2])
    assert_allclose(verdict["neighbours"], [0.25 * 0.25, 0.9, 0.1, 0])
    assert verdict["neighbours_label"].tolist() == [1, 0, 0, 1]  # the last has no neighbour


@pytest.mark.parametrize("kind", [SemiBoost, SemiBoostCR])
def test_no_pool_or_no_rounds_is_the_base_learner(kind, few):
    X, y, hidden = few
    assert_allclose(kind().fit(X, y).predict_proba(X), WeightedNB().fit(X, y).predict_proba(X))
    textbook = WeightedNB(weighting=None)
    idle = kind(textbook, rounds=0).fit(X, hidden)
    assert_allclose(idle.predict_proba(X), textbook.fit(X[:6], y[:6]).predict_proba(X))


@pytest.mark.parametrize(
    "model",
    [SemiBoost(), SemiBoostCR(), SemiBoostCR(confidence="gap"), SemiBoostCR(balance=False)],
)
def test_the_pool_helps(model, few):
    X, y, hidden = few
    assert model.fit(X, hidden).score(X, y) > WeightedNB().fit(X[:6], y[:6]).score(X, y) + 0.03
    assert_array_equal(list(model.staged_predict(X))[-1], model.predict(X))


@pytest.mark.parametrize("kind", [SemiBoost, SemiBoostCR])
def test_a_graph_can_be_given(kind, few):
    X, _, hidden = few
    graph = neighbour_graph(TermWeighting().fit_transform(X), 5)
    expected = kind(neighbours=5).fit(X, hidden).predict_proba(X)
    assert_allclose(kind().fit(X, hidden, graph=graph).predict_proba(X), expected)
    with pytest.raises(ValueError, match="graph must be 406 by 406"):
        kind().fit(X, hidden, graph=graph[:9])


@pytest.mark.parametrize("confidence", ["gap", "neighbours"])
def test_confident_rows_join_once_and_doubtful_ones_are_only_borrowed(confidence, few):
    X, y, hidden = few
    model = SemiBoostCR(rounds=4, high=0.1, low=0.1, confidence=confidence).fit(X, hidden)
    joined, borrowed = set(range(6)), []
    for record in model.history_[1:]:
        assert 38 <= len(record["high"]) <= 43
        assert not joined & set(record["high"])
        joined |= set(record["high"])
        assert len(set(record["low"]) - joined) == 40
        borrowed += record["low"].tolist()
    assert len(set(borrowed)) < len(borrowed)
    first = model.history_[1]
    said = model.member_predictions(X)[0]
    assert_array_equal(first["high_labels"], said[first["high"]])
    assert (first["low_labels"] != said[first["low"]]).any()
    assert (said == y)[first["high"]].mean() > (said == y)[first["low"]].mean()


@pytest.mark.parametrize("model", [SemiBoost(rounds=500), SemiBoostCR(rounds=500, high=1, low=1)])
def test_500_rounds_stay_finite(model, topics):
    X, y = topics(30)
    assert_allclose(model.fit(X, np.r_[y[:6], [-1] * 24]).predict_proba(X).sum(axis=1), 1)


def test_the_net_pull_on_paper():
    """Document 0 is sure of class 0. A labelled neighbour objects, and one in the pool is torn."""
    posterior = np.array([[1, 0], [0.5, 0.5], [0.5, 0.5]])
    graph = sparse.csr_array([[0, 0.6, 0.2], [0.6, 0, 0], [0.2, 0, 0]])
    p = 0.25 * 0.2 * np.exp(-1)
    q = 0.6 * np.exp(2) + 0.25 * 0.2 * np.exp(1)
    assert net_pull(posterior, np.array([-1, 1, -1]), graph)[0] == pytest.approx(p - q)


def test_the_weights_and_votes_are_sammes(few):
    X, _, hidden = few
    model = SemiBoostCR(rounds=1, high=1, low=0, learning_rate=0.5, pool_weight=0.3, balance=False)
    first, second = model.fit(X, hidden).history_
    labels = hidden.copy()
    labels[second["high"]] = second["high_labels"]
    assert (labels >= 0).all()
    D = np.exp(-first["vote"] * model.members_[0].proba(X)[np.arange(406), labels])
    assert second["spread"] == pytest.approx(D.max() / D.min()) and second["spread"] > 1.5

    rows = TermWeighting().fit_transform(X)
    weight = D / D.mean() * np.where(hidden < 0, 0.3, 1)
    oracle = MultinomialNB(alpha=0.03).fit(rows, labels, weight)
    assert_allclose(model.members_[1].proba(X), oracle.predict_proba(rows), atol=1e-9)
    error = D @ (oracle.predict(rows) != labels) / D.sum()
    assert second["vote"] == pytest.approx(0.5 * np.log(2 * (1.001 - error) / (error + 0.001)))
