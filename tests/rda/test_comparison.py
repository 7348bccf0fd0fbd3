"""Data made so that the answer is known."""

import numpy as np
import pytest
from scipy.stats import ttest_rel

from premise import InputError, rda
from premise.rda.comparison import estimate_saving


def test_a_helpful_column_is_found_helpful(world):
    comparison = rda.compare(world.texts, world.labels, rda.added_column(world.hints), seeds=3)
    assert comparison.verdict == "helps"
    assert comparison.saving.interval[0] > 60


def test_a_useless_columns_interval_covers_zero(world):
    comparison = rda.compare(world.texts, world.labels, rda.added_column(world.noise))
    for saving in comparison.saving, comparison.raw_saving:
        assert saving.interval[0] < 0 < saving.interval[1]
    assert comparison.verdict == "unclear"


def test_a_task_that_depends_on_word_order_shows_it():
    generator = np.random.default_rng(0)
    texts = [generator.permutation(["dog", "man", *"abcdef"]).tolist() for _ in range(400)]
    labels = [text.index("dog") < text.index("man") for text in texts]
    comparison = rda.compare(texts, labels, rda.word_order(), seeds=3)
    assert comparison.verdict == "helps"
    assert comparison.saving.interval[0] > 50


def test_a_task_that_does_not_shows_nothing(world):
    low, high = rda.compare(world.texts, world.labels, rda.word_order()).saving.interval
    assert low < 0 < high


def test_deleting_finds_a_word_that_a_mask_would_stand_in_for(world):
    texts = [text.replace("bad", "") for text in world.texts]
    deleted, masked = (
        rda.compare(texts, world.labels, rda.word_list(["Good"], delete=delete), seeds=3)
        for delete in (True, False)
    )
    assert (deleted.verdict, masked.verdict) == ("helps", "unclear")


def test_a_function_that_destroys_the_cue_hurts(world):
    blank = rda.own_function(lambda text: text.replace("good", "bad"))
    assert rda.compare(world.texts, world.labels, blank, seeds=[4, 5, 6]).verdict == "hurts"


def test_arms_are_paired_by_their_order(world):
    comparison = rda.compare(world.texts[:80], world.labels[:80], rda.word_order(), seeds=[3, 9])
    for seed, *codes in zip([3, 9], *comparison.codes.values(), strict=True):
        alone = rda.codelength(world.texts[:80], world.labels[:80], seed=seed)
        assert codes[0].bits == alone.bits
        assert np.array_equal(codes[1].order, alone.order)


def test_where_seeds_disagree_the_interval_is_the_paired_t_tests():
    generator = np.random.default_rng(0)
    one, other = generator.normal(size=(2, 5, 1)) + 0.01 * generator.normal(size=(2, 5, 100))
    expected = ttest_rel(one.sum(axis=1), other.sum(axis=1)).confidence_interval()
    assert estimate_saving(one - other).interval == pytest.approx(tuple(expected))


def test_seeds_that_agree_on_a_chance_difference_do_not_make_it_significant():
    by_row = np.random.default_rng(0).normal(size=(200, 300))
    intervals = np.array([estimate_saving(np.tile(row, (5, 1))).interval for row in by_row])
    assert 0.9 < np.mean((intervals[:, 0] < 0) & (intervals[:, 1] > 0)) < 0.99


@pytest.mark.parametrize(
    ("capability", "seeds", "message"),
    [
        (rda.word_order(), 1, "two seeds or more"),
        (rda.word_order(), [2, 2], "two seeds or more"),
        (rda.word_order(), 2.5, "whole number"),
        ("order", 5, "word_order()"),
    ],
)
def test_bad_arguments_are_named(world, capability, seeds, message):
    with pytest.raises(InputError, match=message):
        rda.compare(world.texts, world.labels, capability, seeds=seeds)
