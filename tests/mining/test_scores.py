"""The search and the direction follow the mean that the report prints."""

import numpy as np
import pytest

import premise
from premise.core.words import Clause
from premise.mining.measure import measure
from tests.analysis.test_gate import MARKED, N_ROWS, TEXTS, WORDS


def judged(random):
    """By their ranks, the marked rows do better: most have the top mark."""
    usual = random.choice([3, 4, 5], N_ROWS, p=[0.1, 0.85, 0.05])
    return np.where(MARKED, np.where(MARKED.cumsum() % 20 < 9, 1, 5), usual)


def running_on(random):
    is_long = np.where(MARKED, MARKED.cumsum() % 4 == 0, random.random(N_ROWS) < 0.01)
    return -np.where(is_long, 1 + random.pareto(2.5, N_ROWS), random.gamma(1, 0.1, N_ROWS))


def shifted_under_a_long_tail(random):
    return np.exp(2 * random.normal(-0.9 * MARKED))


def beside_an_outlier(random):
    return np.where(np.arange(N_ROWS) == MARKED.argmin(), -1e6, random.normal(-1.0 * MARKED))


@pytest.mark.parametrize("draw", [judged, running_on, shifted_under_a_long_tail, beside_an_outlier])
def test_a_lower_mean_is_a_weakness(draw):
    [pattern] = premise.explain(TEXTS, scores=draw(np.random.default_rng(0)), **WORDS).patterns
    assert (str(pattern), pattern.direction) == ("waa", "error")
    assert pattern.effect.mean <= pattern.effect.estimate < pattern.effect.expected


def test_an_outlier_that_turns_the_mean_round_leaves_no_pattern():
    scores = np.random.default_rng(0).normal(1.5 * MARKED)
    scores[MARKED.argmax()] = -1e6
    found = premise.explain(TEXTS, scores=scores, **WORDS).patterns
    assert "waa" not in map(str, found)
    assert all((each.effect.mean > 0) == (each.direction == "correct") for each in found)


def test_scores_have_no_error_flags():
    result = premise.explain(TEXTS, scores=judged(np.random.default_rng(0)), **WORDS)
    assert result.patterns[0].effect.n_errors is None
    with pytest.raises(premise.InputError, match="no error flags"):
        _ = result.dataset.errors


def test_given_conditions_are_measured_as_found_ones_but_at_face_value():
    result = premise.explain(TEXTS, scores=judged(np.random.default_rng(0)), **WORDS)
    [found], [given, absent] = (
        result.patterns,
        measure(result.dataset, [[Clause((word,))] for word in ("waa", "none")]),
    )
    assert (given.direction, given.p_value) == (found.direction, pytest.approx(found.p_value))
    assert given.effect.estimate == given.effect.mean == found.effect.mean
    assert given.evidence.corrected_p == pytest.approx(4 * given.p_value)
    assert (absent.n_rows, absent.p_value, absent.effect.expected) == (0, 1, None)


@pytest.mark.parametrize("unit", [1e-40, 1e-12, 1e12])
def test_the_unit_of_the_scores_changes_nothing(unit):
    scores = np.exp(np.random.default_rng(0).normal(-0.5 * MARKED))
    [usual], [scaled] = (
        premise.explain(TEXTS, scores=scores * each, **WORDS).patterns for each in (1, unit)
    )
    expected, found = (
        np.array([each.estimate, each.expected, each.excess, *each.interval])
        for each in (usual.effect, scaled.effect)
    )
    assert str(scaled) == str(usual) and found / unit == pytest.approx(expected)
