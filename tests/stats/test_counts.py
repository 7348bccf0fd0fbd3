import numpy as np
import pytest
from scipy.stats import binomtest, hypergeom

from premise.stats.corrections import holm
from premise.stats.counts import fisher_p_values, wilson_interval


@pytest.mark.parametrize("n_rows", [1, 7, 60, 5000, 400_000])
def test_fishers_test_equals_scipys_hypergeometric_tail(n_rows):
    rng = np.random.default_rng(n_rows)
    drawn, positive = rng.integers(n_rows + 1, size=(2, 60))
    hits = rng.hypergeometric(positive, n_rows - positive, drawn) + rng.integers(
        n_rows**0.5, size=60
    )
    hits = np.minimum(hits, np.minimum(drawn, positive))
    expected = hypergeom.sf(hits - 1, n_rows, positive, drawn)
    assert fisher_p_values(hits, drawn, positive, n_rows) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(("hits", "trials"), [(0, 5), (3, 10), (40, 40)])
def test_the_wilson_interval_equals_scipys(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson_interval(hits, trials) == pytest.approx(tuple(expected), abs=1e-6)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([]) == []
