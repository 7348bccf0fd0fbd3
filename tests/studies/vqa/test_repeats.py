import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import fisher_exact

from premise.studies.vqa.clustered import p_by_image, standard_error
from premise.studies.vqa.mining import Study, pattern_table
from premise.studies.vqa.report import with_answers_shown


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
        by_image.append(p_by_image(covered, flags, images, np.zeros(500)))
        counts = np.bincount(2 * covered + flags, minlength=4).reshape(2, 2)
        by_row.append(fisher_exact(counts, alternative="greater").pvalue)
    assert np.mean(np.array(by_image) < 0.05) < 0.08 < 0.15 < np.mean(np.array(by_row) < 0.05)


def test_strata_explain_away_what_only_marks_them():
    random = np.random.default_rng(0)
    hard = np.arange(400) < 200
    covered, flags = random.random((2, 400)) < np.where(hard, 0.8, 0.2)
    assert p_by_image(covered, flags, np.arange(400), np.zeros(400)) < 1e-6
    assert p_by_image(covered, flags, np.arange(400), hard) > 0.01


@pytest.fixture(scope="module")
def study():
    """`count` is hard on every image; `spleen` is one error that was asked forty times."""
    random = np.random.default_rng(0)
    words = random.choice(["count"] * 5 + list("abcdefghijklmno"), 600)
    rows = pd.DataFrame(
        {
            "image": np.arange(600) // 6,
            "question": [f"{word} it" for word in words],
            "error": random.random(600) < np.where(words == "count", 0.9, 0.1),
            "repeat": False,
        }
    )
    again = pd.DataFrame(
        {"image": 0, "question": "spleen it", "error": True, "repeat": np.arange(40) > 0}
    )
    flags = pd.concat([rows, again], ignore_index=True)
    return Study(flags.assign(answer="liver", prediction="<b>cake</b>", answer_type="open"))


def test_a_pattern_of_repeats_is_found_only_among_all_rows(study):
    distinct, every = study.compare_rows("question", "label")
    assert (distinct["n_rows"], distinct["patterns"], distinct["hold_by_image"]) == (601, 1, 1)
    assert (every["n_rows"], every["patterns"], every["hold_by_image"]) == (640, 2, 1)
    assert (every["found_on_halves"], every["confirmed_on_other_half"]) == (3, 2)
    table = pattern_table(study.mine(study.flags, "question", "label"), study.flags, "question")
    assert table.set_index("pattern")["n_images"]["spleen"] == 1


def test_examples_show_both_answers_as_text(study):
    result = study.mine(study.distinct, "question", "covariates")
    page = with_answers_shown(result, study.distinct).to_html()
    assert "liver" in page and "&lt;b&gt;cake" in page and "<b>cake" not in page
