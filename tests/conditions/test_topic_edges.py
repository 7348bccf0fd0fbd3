"""Links between texts, clusters and moved edges, on points around made-up centres."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import Ridge

from premise.conditions.lexicon import directions
from premise.conditions.topics import clusters, edges
from premise.conditions.topics.outcomes import Outcomes
from premise.core.targets import Flags
from tests.conditions.made_up import f1

POOL = ThreadPoolExecutor(2)


def scatter(n_texts, n_subjects=10, seed=0):
    random = np.random.default_rng(seed)
    subjects = random.integers(n_subjects, size=n_texts)
    places = random.normal(size=(n_subjects, 24))[subjects] + random.normal(size=(n_texts, 24))
    return directions(np.float32(places)), subjects


def plain_links(places):
    links = np.zeros((len(places), len(places)))
    for text, place in enumerate(np.float64(places)):
        others = [each for each in np.argsort(-places @ place) if each != text]
        links[text, others[:10]] = np.arange(2, 12) ** -0.5
    links += links.T
    return links / links.sum(axis=1, keepdims=True)


def outcomes_of(errors):
    errors, ones = np.float64(errors), np.ones(len(errors))
    return Outcomes(Flags(errors, ones), ones, errors, logit(errors.mean()) * ones)


@pytest.mark.parametrize(("n_texts", "seed"), [(36, 0), (250, 1), (420, 2)])
def test_links_are_those_of_a_plain_search(n_texts, seed):
    places = scatter(n_texts, seed=seed)[0]
    links = clusters.link_neighbours(places, POOL).toarray()
    np.testing.assert_allclose(links, plain_links(places), atol=1e-6)


def test_a_search_among_few_texts_finds_most_links(monkeypatch):
    monkeypatch.setattr(clusters, "_TEXTS_COMPARED", 300)
    places = scatter(1500)[0]
    found = clusters.link_neighbours(places, POOL).toarray() > 0
    assert f1(found, plain_links(places) > 0) > 0.9


def test_texts_in_one_place_have_links_and_no_cluster():
    places = np.ones((200, 8), np.float32)
    assert clusters.link_neighbours(places, POOL).sum(axis=1) == pytest.approx(1)
    assert clusters.draw_clusters(places, POOL).shape == (0, 200)


def test_each_subject_is_among_the_clusters():
    places, subjects = scatter(800)
    drawn = clusters.draw_clusters(places, POOL).toarray() > 0
    assert min(max(f1(each, subjects == s) for each in drawn) for s in range(10)) > 0.9


def plain_edge(start, links, outcomes, is_heard):
    """For flags, Bayes' rule is written out."""
    shifts = outcomes.shifts(start[None] > 0.5)[0]
    rates = expit(outcomes.logits + shifts)
    inside, outside = np.where(outcomes.response, rates, 1 - rates)
    pull, chances = min((np.sum(start > 0.5) / 30) ** 0.3, 3), start
    for _ in range(8):
        before = chances.clip(0.01, 0.99)
        after = before * inside / (before * inside + (1 - before) * outside)
        means = links @ (before + is_heard * pull * (after - before))
        chances = expit(1.2 * logit(means.clip(1e-4, 1 - 1e-4)) + 0.2)
    return chances


@pytest.mark.parametrize("seed", range(3))
def test_an_edge_moves_as_bayes_rule_moves_it(seed, monkeypatch):
    monkeypatch.setattr(edges, "_LEAST_START", -1)
    (places, subjects), random = scatter(400, seed=seed), np.random.default_rng(seed)
    outcomes = outcomes_of(random.random(400) < np.where(subjects == 0, 0.7, 0.15))
    links, folds = clusters.link_neighbours(places, POOL), np.arange(400) % edges.N_FOLDS
    start = (subjects == 0) * random.uniform(0.4, 1, 400)
    moved, held_out = edges.linked_edge(start, links, outcomes, folds)
    assert moved == pytest.approx(plain_edge(start, links, outcomes, True), abs=1e-3)
    for fold in range(edges.N_FOLDS):
        expected = plain_edge(start, links, outcomes, folds != fold)
        assert held_out[folds == fold] == pytest.approx(expected[folds == fold], abs=1e-3)


def test_a_part_of_a_subject_grows_into_all_of_it():
    (places, subjects), random = scatter(800), np.random.default_rng(0)
    truth = subjects == 0
    outcomes = outcomes_of(random.random(800) < np.where(truth, 0.6, 0.15))
    start = truth & (places[:, 0] > np.quantile(places[truth, 0], 0.4))
    links, folds = clusters.link_neighbours(places, POOL), np.arange(800) % edges.N_FOLDS
    moved = edges.linked_edge(1.0 * start, links, outcomes, folds)[0]
    assert f1(start, truth) < 0.8 < 0.95 < f1(moved > 0.5, truth)


@pytest.mark.parametrize("side", [1, -1])
def test_a_straight_edge_cuts_a_ridge_regression_on_the_side_of_its_start(side):
    places, random = scatter(900, n_subjects=300)[0], np.random.default_rng(0)
    outcomes = outcomes_of(random.random(900) < expit(8 * places[:, 0]))
    start, folds = 1.0 * (side * places[:, 0] > 0.3), np.arange(900) % edges.N_FOLDS
    inside = edges.straight_edge(start, places, outcomes, folds).membership > 0.5
    misses = outcomes.response - outcomes.response.mean()
    scores = side * Ridge(25, fit_intercept=False).fit(places, misses).predict(places)
    assert scores[inside].min() > scores[~inside].max() - 1e-5
    assert f1(inside, side * places[:, 0] > 0) > 0.8


def test_a_held_out_edge_owes_nothing_to_the_outcomes_of_its_fold():
    places, random = scatter(600, n_subjects=300)[0], np.random.default_rng(0)
    folds, start, saved = np.arange(600) % edges.N_FOLDS, 1.0 * (places[:, 0] > 0.2), []
    for _ in range(20):
        outcomes = outcomes_of(random.random(600) < 0.4)
        edge = edges.straight_edge(start, places, outcomes, folds)
        saved.append([outcomes.bits(each > 0.5) for each in edge])
    fitted, held_out = np.mean(saved, axis=0)
    assert held_out < 3.5 < 7 < fitted
