"""Moving a region's edge along the links between texts, to where the outcomes change."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.conditions.topics.outcomes import Outcomes
from premise.core.targets import Floats

N_FOLDS = 3

_ROUNDS = 8
_LEAST_START, _REACH = 0.1, 2
"""Only texts within so many links of those that start so far inside can move."""
_LEAST_DOUBT = 0.01
_SHARPENING, _GROWTH = 1.2, 0.2
"""Each round multiplies the log odds by one and adds the other, or regions would melt away."""
_SMALL_REGION, _PULL_POWER, _MOST_PULL = 30, 0.3, 3.0
"""Outcomes count for more in larger regions, whose edges the links mark less well."""


def move_edge(
    start: Floats, links: csr_array, outcomes: Outcomes, folds: NDArray[np.int64]
) -> tuple[Floats, Floats]:
    """Each text's chance of being inside; and the same without the outcomes of its fold.

    In each round, a text's outcome updates its chance by Bayes' rule, and then it takes the mean of
    its neighbours' chances. So its own outcome reaches it only as an echo.
    """
    is_near = start > _LEAST_START
    for _ in range(_REACH):
        is_near |= links @ is_near.astype(np.float32) > 0
    near = np.flatnonzero(is_near)
    links, inside = links[near][:, near], start > 0.5
    shifts = outcomes.shifts(inside[None])[0][:, 0]
    (_, high, high_variance), (_, low, low_variance) = (
        np.array(outcomes.target.cumulant(outcomes.logits[near] + shift), np.float32)
        for shift in shifts
    )
    response, weights = np.array([outcomes.response[near], outcomes.weights[near]], np.float32)
    gap, miss = high - low, response - low
    high_variance, low_variance = high_variance / weights, low_variance / weights + 1e-9
    # One run for each fold, which is not heard in it, and a last one that hears all.
    is_heard = folds[near] != np.arange(N_FOLDS + 1)[:, None]
    pull = is_heard * gap * min((float(inside.sum()) / _SMALL_REGION) ** _PULL_POWER, _MOST_PULL)
    chances = np.tile(start[near].astype(np.float32), (N_FOLDS + 1, 1))
    for _ in range(_ROUNDS):
        chances = chances.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT)
        doubt = chances * (1 - chances)
        variance = doubt * gap**2 + chances * high_variance + (1 - chances) * low_variance
        chances += pull * doubt * (miss - chances * gap) / variance
        means = np.ascontiguousarray((links @ chances.T).T).clip(1e-4, 1 - 1e-4)
        chances = 1 / (1 + np.exp(_SHARPENING * np.log(1 / means - 1) - _GROWTH))
    moved = np.zeros((2, len(start)))
    moved[:, near] = chances[-1], chances[folds[near], np.arange(len(near))]
    return moved[0], moved[1]
