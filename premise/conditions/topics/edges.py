"""Two ways to move a region's edge to where the outcomes change.

Each is run once on all outcomes, and once without each fold's, which shows what it owes to luck.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.conditions.topics.clusters import Vectors
from premise.conditions.topics.outcomes import Outcomes
from premise.core.targets import Floats

Folds = NDArray[np.int64]
N_FOLDS = 3

_ROUNDS = 8
_LEAST_START, _REACH = 0.1, 2
"""Only texts within so many links of those that start so far inside can move."""
_LEAST_DOUBT = 0.01
_SHARPENING, _GROWTH = 1.2, 0.2
"""Each round multiplies the log odds by one and adds the other, or regions would melt away."""
_SMALL_REGION, _PULL_POWER, _MOST_PULL = 30, 0.3, 3.0
"""Outcomes count for more in larger regions, whose edges the links mark less well."""

_RIDGE = 25
_SHARES_INSIDE = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.5])
_STEEPNESS = 4
"""The log odds of being inside, one standard deviation past a straight edge."""


class Edge(NamedTuple):
    membership: Floats
    """From 0 to 1 for each text. Those above a half are inside."""
    held_out: Floats
    """The same without the outcomes of the text's own fold."""


def draw_folds(items: NDArray[np.int64]) -> Folds:
    """The texts of one item share a fold."""
    _, firsts, item = np.unique(items, return_index=True, return_inverse=True)
    return firsts[item] % N_FOLDS


def linked_edge(start: Floats, links: csr_array, outcomes: Outcomes, folds: Folds) -> Edge:
    """Around a subject of any shape.

    In each round, a text's outcome updates its chance of being inside by Bayes' rule, and then it
    takes the mean of its neighbours' chances. So its own outcome reaches it only as an echo.
    """
    is_near = start > _LEAST_START
    for _ in range(_REACH):
        is_near |= links @ is_near.astype(np.float32) > 0
    near = np.flatnonzero(is_near)
    links, inside = links[near][:, near], start > 0.5
    (_, high, high_variance), (_, low, low_variance) = (
        np.array(outcomes.target.cumulant(outcomes.logits[near] + shift), np.float32)
        for shift in outcomes.shifts(inside[None])[0][:, 0]
    )
    response, weights = np.array([outcomes.response[near], outcomes.weights[near]], np.float32)
    gap, miss = high - low, response - low
    high_variance, low_variance = high_variance / weights, low_variance / weights + 1e-9
    pull = min((float(inside.sum()) / _SMALL_REGION) ** _PULL_POWER, _MOST_PULL)
    pulls = _is_heard(folds[near]) * gap * pull
    chances = np.tile(start[near].astype(np.float32), (N_FOLDS + 1, 1))
    for _ in range(_ROUNDS):
        chances = chances.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT)
        doubt = chances * (1 - chances)
        variance = doubt * gap**2 + chances * high_variance + (1 - chances) * low_variance
        chances += pulls * doubt * (miss - chances * gap) / variance
        means = np.ascontiguousarray((links @ chances.T).T).clip(1e-4, 1 - 1e-4)
        chances = 1 / (1 + np.exp(_SHARPENING * np.log(1 / means - 1) - _GROWTH))
    moved = np.zeros((2, len(start)))
    moved[:, near] = _full_and_held_out(chances, folds[near])
    return Edge(*moved)


def straight_edge(start: Floats, places: Vectors, outcomes: Outcomes, folds: Folds) -> Edge:
    """Across the direction in which the outcomes lean as they do at the start.

    It suits a difficulty that grows little by little, across many subjects.
    """
    misses = outcomes.response - outcomes.target.mean(outcomes.logits)
    misses = outcomes.weights * (misses - np.average(misses, weights=outcomes.weights))
    leans = (np.sign(misses @ start) * misses * _is_heard(folds)).astype(np.float32)
    gram = places.T @ places + _RIDGE * np.eye(places.shape[1], dtype=np.float32)
    runs = np.linalg.solve(gram, (leans @ places).T).T @ places.T
    runs -= runs.mean(axis=1, keepdims=True)
    scores = _full_and_held_out(runs / (runs.std(axis=1, keepdims=True) + 1e-12), folds)
    cuts = np.sort(scores)[:, (len(start) * (1 - _SHARES_INSIDE)).astype(int)]
    best = outcomes.shifts(scores[1] > cuts[1, :, None])[1].argmax()
    return Edge(*(1 + np.tanh(_STEEPNESS * (scores - cuts[:, [best]]) / 2)) / 2)


def _is_heard(folds: Folds) -> NDArray[np.bool_]:
    """Runs x texts. Each fold is left out of one run, and the last run has all."""
    return folds != np.arange(N_FOLDS + 1)[:, None]


def _full_and_held_out(runs: Vectors, folds: Folds) -> Floats:
    return np.array([runs[-1], runs[folds, np.arange(len(folds))]], float)
