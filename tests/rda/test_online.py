from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from premise import InputError, rda
from premise.rda.calibration import class_bits, log_prior
from premise.rda.online import block_ends
from premise.studies.rda.corpora import read_sst2


class Spy:
    """Remembers which rows it saw, and answers with noise that depends on their labels."""

    def __init__(self):
        self.calls = []

    def scores(self, rows, labels, new_rows, *, n_classes, seed):
        self.calls.append([{int(row[0][0]) for row in part} for part in (rows, new_rows)])
        noise = np.random.default_rng(int(abs(labels[::2].sum() * 100)))
        return noise.normal(size=(2, len(new_rows), n_classes or 1))


def test_blocks_are_evenly_spaced_in_log_size():
    assert block_ends(64 * 2**8, 64 * 2**8) == tuple(64 * 2**power for power in range(9))
    assert block_ends(66, 66) == (64, 65, 66)


def test_the_length_is_the_area_under_the_learning_curve(world):
    code = rda.codelength(world.texts, world.labels)
    assert np.diff(code.ends, prepend=0) @ code.curve == pytest.approx(code.bits)
    assert code.curve[0] == 1
    assert code.curve[-1] < 0.9


def test_a_learner_trains_on_nine_tenths_of_the_earlier_rows(world):
    spy = Spy()
    code = rda.codelength(list(map(str, range(400))), world.labels, learner=spy)
    assert len(spy.calls) == 8
    for (trained, scored), (start, end) in zip(spy.calls, pairwise(code.ends), strict=True):
        assert trained < set(code.order[:start])
        assert len(trained) == start - round(start / 10)
        assert scored == set(code.order[:end]) - trained


@pytest.mark.parametrize("block", [0, 1, 4, 8])
def test_no_label_is_used_before_it_is_paid_for(world, block):
    """The receiver knows neither this label, nor the rest of its block, nor any later one. If the
    code used one of them, the label's possible values would not share a probability of one."""
    texts, labels = world.texts[:150], np.random.default_rng(0).integers(3, size=150)
    first = rda.codelength(texts, labels)
    start = (0, *first.ends)[block]
    row, total = first.order[start], 0
    for value in range(3):
        changed = labels.copy()
        changed[first.order[start:]] = np.random.default_rng(value).integers(3, size=150 - start)
        changed[row] = value
        code = rda.codelength(texts, changed)
        paid = first.order[:start]
        assert np.array_equal(code.row_bits[paid], first.row_bits[paid])
        total += 2 ** -code.row_bits[row]
    assert total == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("position", [5, 64])
def test_a_regression_pays_a_density_that_knows_no_later_label(position):
    texts, labels = list(map(str, range(65))), np.random.default_rng(0).normal(3, 2, size=65)
    order = rda.codelength(texts, labels, learner=Spy(), regression=True).order
    angles = np.linspace(-np.pi / 2, np.pi / 2, 101)[:-1] + np.pi / 200
    mass = 0
    for index, angle in enumerate(angles):
        labels[order[position:]] = index
        labels[order[position]] = 3 + 2 * np.tan(angle)
        code = rda.codelength(texts, labels, learner=Spy(), regression=True)
        mass += 2 ** -code.row_bits[order[position]] * 2 / np.cos(angle) ** 2 * np.pi / 100
    assert mass == pytest.approx(1, abs=1e-3)


def test_a_regression_approaches_the_entropy_of_its_noise(make_world):
    texts = make_world(n_rows=2000).texts
    noise = np.random.default_rng(1).normal(0, 5, size=2000)
    labels = 1000 + 40 * np.array(["good" in text for text in texts]) + noise
    code = rda.codelength(texts, labels, regression=True)
    assert code.curve[-1] == pytest.approx(np.log2(5 * np.sqrt(2 * np.pi * np.e)), abs=0.2)


def test_calibration_tames_a_confident_fool(world):
    class Fool:
        def scores(self, rows, labels, new_rows, *, n_classes, seed):
            return 50 * np.random.default_rng(len(rows)).normal(size=(1, len(new_rows), 2))

    assert rda.codelength(world.texts, world.labels, learner=Fool()).bits_per_label < 1.1


@pytest.mark.parametrize("unit", [1e-4, 1e4])
def test_the_unit_of_a_learners_scores_does_not_matter(unit):
    generator = np.random.default_rng(0)
    labels = np.tile([0, 1, 2], 20)
    evidence = np.eye(3)[labels] + generator.normal(size=(2, 60, 3))
    prior = log_prior(labels[:20], 3)
    expected = class_bits(evidence, prior, labels, np.ones(20))
    assert expected.mean() < np.log2(3)
    assert class_bits(unit * evidence, prior, labels, np.ones(20)) == pytest.approx(expected)


def test_a_class_that_the_first_block_lacks_has_a_finite_cost(world):
    order = rda.codelength(world.texts, world.labels).order
    labels = np.zeros(400, int)
    labels[order[100:]] = np.array(world.labels)[order[100:]]
    labels[order[-1]] = 2
    code = rda.codelength(world.texts, labels)
    assert np.isfinite(code.row_bits).all()
    assert 5 < code.row_bits[order[-1]] < 15


def test_a_regression_survives_constant_first_blocks(world):
    labels = np.zeros(400)
    labels[rda.codelength(world.texts, world.labels).order[-1]] = 1e6
    assert np.isfinite(rda.codelength(world.texts, labels, regression=True).bits)


def test_the_seed_alone_decides_the_code(world):
    first, again, other = (rda.codelength(world.texts, world.labels, seed=s) for s in (1, 1, 2))
    assert first.bits == again.bits != other.bits


def test_the_same_data_in_other_containers_gives_the_same_code(world):
    texts, labels = world.texts[:100], world.labels[:100]
    expected = rda.codelength(texts, labels).bits
    series = pd.Series(texts, index=range(100, 0, -1))
    spelt = [[label, float(label), f" {label}"][row % 3] for row, label in enumerate(labels)]
    assert rda.codelength(series, np.array(labels)).bits == expected
    assert rda.codelength((text.split() for text in texts), spelt).bits == expected


def test_empty_texts_cost_about_the_uniform_code():
    assert rda.codelength([("", "")] * 200, [0, 1] * 100, independent=True).bits == pytest.approx(
        200, abs=8
    )


@pytest.mark.parametrize(
    ("texts", "labels", "options", "message"),
    [
        (["a"] * 63, [0, 1, 2] * 21, {}, "there are 63 rows.*more than 64"),
        (["a"] * 64, [0, 1] * 32, {}, "there are 64 rows"),
        ([], [], {}, "there are 0 rows"),
        (["a"] * 70, [0, 1], {}, "70 texts but 2 labels"),
        (["a"] * 70, [1] * 70, {}, "every label is '1'"),
        (["a"] * 70, [0, None] * 35, {}, "index 1: the label is missing"),
        (["a"] * 70, [0, np.nan] * 35, {}, "index 1: the label is nan"),
        (["a"] * 70, [0, pd.NA] * 35, {}, "index 1"),
        (["a"] * 70, np.linspace(0, 1, 70), {}, "regression=True"),
        (["a"] * 70, [0, "high"] * 35, {"regression": True}, "'high'; give a number"),
        (["a"] * 70, [0, np.inf] * 35, {"regression": True}, "inf; give a number"),
        (["a"] * 70, [0, 1e200] * 35, {"regression": True}, "give a number"),
        (["a"] * 8000, list(range(2000)) * 4, {}, "at most 5,000 rows"),
        (["a", None] * 35, [0, 1] * 35, {}, "index 1 is None"),
        ([["a b", "c d"]] * 70, [0, 1] * 35, {}, "each pair as a tuple"),
        ([("a",), ("a", "b")] * 35, [0, 1] * 35, {}, "tokens as a list"),
        (pd.DataFrame({"text": ["a"] * 70}), [0, 1] * 35, {}, "is a table"),
        (["a"] * 70, [0, 1] * 35, {"seed": -1}, "whole number from 0"),
    ],
)
def test_bad_input_is_named(texts, labels, options, message):
    with pytest.raises(InputError, match=message):
        rda.codelength(texts, labels, **options)


def test_sst2_is_learnt_and_its_shuffled_labels_are_not(mirror):
    corpus = read_sst2(mirror / "sst2_sentences" / "stsa.binary.train")
    shuffled = np.random.default_rng(7).permutation(corpus["label"])
    assert rda.codelength(corpus["text"], corpus["label"]).bits_per_label < 0.85
    assert 0.995 < rda.codelength(corpus["text"], shuffled).bits_per_label < 1.03
