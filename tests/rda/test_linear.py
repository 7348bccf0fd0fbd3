import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import random_array
from scipy.special import log_softmax

from premise.rda.calibration import log_prior
from premise.rda.features import feature_matrices
from premise.rda.inputs import Targets, tokenize_rows
from premise.rda.linear import linear_scores


def plain_scores(matrix, targets, penalty):
    """The same objective, handed to a general minimiser."""
    dense = np.column_stack([matrix.toarray(), np.ones(matrix.shape[0])])
    train, others = np.split(dense, [len(targets.values)])
    offset = log_prior(targets.values, targets.n_classes) if targets.n_classes else np.zeros(1)

    def objective(flat):
        outputs = train @ flat.reshape(-1, len(offset)) + offset
        if targets.n_classes:
            loss = -log_softmax(outputs, axis=1)[np.arange(len(train)), targets.values].sum()
        else:
            loss = np.sum((outputs[:, 0] - targets.values) ** 2) / 2
        return loss + penalty * flat @ flat / 2

    weights = minimize(objective, np.zeros(dense.shape[1] * len(offset))).x
    return others @ weights.reshape(-1, len(offset)) + offset


@pytest.mark.parametrize("n_classes", [None, 2, 3])
@pytest.mark.parametrize("seed", range(2))
def test_dual_ascent_reaches_the_optimum(n_classes, seed):
    generator = np.random.default_rng(seed)
    matrix = random_array((40, 6), density=0.4, rng=generator, format="csr")
    values = generator.integers(n_classes, size=30) if n_classes else generator.normal(size=30)
    targets = Targets(values, n_classes)
    for penalty, scores in zip(
        [4, 0.5], linear_scores(matrix, targets, [4, 0.5], 200), strict=True
    ):
        assert scores == pytest.approx(plain_scores(matrix, targets, penalty), abs=1e-4)


def test_every_other_matrix_is_blind_to_word_order():
    rows = tokenize_rows([("a b c a", "c d"), ("b d", "d b e"), ("e", "")])
    backwards = [tuple(text[::-1] for text in row) for row in rows]
    pairs = zip(feature_matrices(rows, 2), feature_matrices(backwards, 2), strict=True)
    same = [one.shape == other.shape and not (one != other).nnz for one, other in pairs]
    assert same == [True, False, True, False]


def test_later_rows_do_not_change_the_features_of_earlier_ones():
    earlier = [("a b", "b c"), ("c a", "a")]
    one, other = (
        feature_matrices(tokenize_rows([*earlier, later]), 2)[-1].toarray()[:2]
        for later in [("a a", "b"), ("z c", "y y")]
    )
    assert one == pytest.approx(other)
