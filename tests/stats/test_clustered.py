import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import fisher_exact

from premise.stats.clustered import clustered_p, standard_error


def test_the_standard_error_is_that_of_a_clustered_regression():
    random = np.random.default_rng(0)
    images = random.integers(30, size=200)
    scores = random.random(30)[images] + random.random(200)
    fit = sm.OLS(scores, np.ones(200)).fit(cov_type="cluster", cov_kwds={"groups": images})
    assert standard_error(scores, images) == pytest.approx(fit.bse[0])


def test_repeats_mislead_fishers_test_but_not_the_test_by_image():
    random = np.random.default_rng(0)
    images = np.arange(100).repeat(5)
    by_image, by_row = [], []
    for _ in range(200):
        covered, flags = (random.random((2, 100)) < 0.3)[:, images]
        by_image.append(clustered_p(covered, flags, images, np.zeros(500)))
        counts = np.bincount(2 * covered + flags, minlength=4).reshape(2, 2)
        by_row.append(fisher_exact(counts, alternative="greater").pvalue)
    assert np.mean(np.array(by_image) < 0.05) < 0.08 < 0.15 < np.mean(np.array(by_row) < 0.05)


def test_strata_explain_away_what_only_marks_them():
    random = np.random.default_rng(0)
    hard = np.arange(400) < 200
    covered, flags = random.random((2, 400)) < np.where(hard, 0.8, 0.2)
    assert clustered_p(covered, flags, np.arange(400), np.zeros(400)) < 1e-6
    assert clustered_p(covered, flags, np.arange(400), hard) > 0.01
