"""Keeping a proxy, such as the length, from taking the place of the cause that it goes with."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from premise.conditions.classes import WordClass
from premise.conditions.measures import Range
from premise.conditions.topics import Topic
from premise.core.column import Column
from premise.core.conditions import Condition
from premise.core.kinds import TextColumn
from premise.core.rows import Rows
from premise.core.targets import Floats
from premise.mining.label.regression import bits_of_a_shift
from premise.mining.label.selection import Selection, Selector

_WORDS_BY_SWEEP = 20, 40
"""Where the length is the cause, an unbounded search of words would find hundreds of stand-ins."""
_NEAR_TIE, _WORTH_EXTENDING = 0.1, 0.25
"""By what share of the saved bits the words may fall short and still win, or still be built on."""
_HOPELESS_BITS = 2_000
"""Words so far behind are not built on, which in very many rows would double the time."""
_STRONG_TREND_BITS, _MISFIT_SHARE = 200, 0.05
"""Beside so strong a trend, a pattern with this share of its gain may come from its misfit."""
_MOST_VALUES = 500
_REMNANT_BITS, _REMNANT_SHARE = 8.0, 0.03
"""A trend stays if it gains both this many bits and this share of all that are saved."""


def select_without_proxies(
    selector: Selector,
    empty: Selection,
    conditions: Sequence[Condition],
    rows: Rows,
    on_step: Callable[[int], None],
) -> Selection:
    """What enters first wins a near tie, since a rival must then pay its price beyond it.

    Columns of values go first. Trends come next, or frequent words would stand in for the length.
    But one measure or topic may also stand for many words, so that none of them pays beside it. A
    second search therefore takes the words before those.
    """

    def columns_where(test: Callable[[Condition], bool]) -> NDArray[np.bool_]:
        places = selector.proposer.index.proposal.tolist()
        return np.array([place >= 0 and test(conditions[place]) for place in places], bool)

    def topics_of(model: Selection) -> list[Topic]:
        places = (selector.proposer.index.proposal[c] for p in model.patterns for c in p.columns)
        return [each for at in places if at >= 0 and isinstance(each := conditions[at], Topic)]

    searched = rows.searched(Column)  # type: ignore[type-abstract]
    names = {each.name for each in searched if not isinstance(each, TextColumn)}
    is_of_values = columns_where(lambda each: not names.isdisjoint(each.needs))
    is_broad = columns_where(lambda each: isinstance(each, Range | Topic | WordClass))
    is_broad &= ~is_of_values

    start = empty
    if is_of_values.any():
        start = selector.restricted(is_of_values).select(empty, on_step)
    model = selector.simplified(selector.select(start, on_step))
    if any(is_broad[list(pattern.columns)].any() for pattern in model.patterns):
        saved_bits = start.total_bits - model.total_bits
        words, of_words = start, selector.restricted(~is_broad)
        for most in _WORDS_BY_SWEEP:
            more = of_words.sweep(words, len(start.patterns) + most)
            words = min(words, more, key=lambda each: each.total_bits)
        shortfall = words.total_bits - model.total_bits
        allowed = max(min(_WORTH_EXTENDING * saved_bits, _HOPELESS_BITS), _NEAR_TIE * saved_bits)
        if words is not start and shortfall < allowed:
            extended = selector.simplified(selector.select(words, on_step))
            # One topic is cheaper than the several words that it blurs, but on new rows, where it
            # has no luck, they fit better.
            topics = [] if topics_of(extended) else topics_of(model)
            fit_without_luck = model.target_bits + sum(each.luck for each in topics)
            if (
                (topics and extended.target_bits < fit_without_luck)
                or shortfall < _NEAR_TIE * saved_bits
                or extended.total_bits < model.total_bits - 0.01
            ):
                model = extended
    model = _without_remnants(selector, model, empty.total_bits - model.total_bits)
    for trend, gain in zip(model.patterns, model.gains, strict=True):
        if trend.grades and gain > _STRONG_TREND_BITS:
            cut = conditions[selector.proposer.index.proposal[trend.columns[0]]]
            is_own_cut = columns_where(partial(_measures_the_same, cut))
            is_weak = np.less(model.gains, _MISFIT_SHARE * gain)
            is_weak &= [not (p.grades or is_own_cut[list(p.columns)].all()) for p in model.patterns]
            if isinstance(cut, Range) and is_weak.any():
                model = _beyond_values(selector, model, is_weak, cut.values(rows))
    return model


def _measures_the_same(one: Condition, other: Condition) -> bool:
    return isinstance(one, Range) and isinstance(other, Range) and one.label == other.label


def _without_remnants(selector: Selector, model: Selection, saved_bits: float) -> Selection:
    """Less the weak trends that lost most of their gain to the other patterns.

    A long row has more chances to hold a harmful word. Where the words that were found explain
    most of a trend, its remnant is likelier to come from further such words than from the length.
    """
    is_trend = np.array([bool(pattern.grades) for pattern in model.patterns], bool)
    is_weak = np.less(model.gains, max(_REMNANT_BITS, _REMNANT_SHARE * saved_bits))
    if is_trend.all() or not (is_trend & is_weak).any():
        return model
    regression = selector.regression(model.patterns)
    trends = regression.fit(active=np.append(np.ones(regression.first_pattern, bool), is_trend))
    kept = np.ones(len(model.patterns), bool)
    for place in np.flatnonzero(is_trend & is_weak).tolist():
        bits_alone = regression.without(trends, [place]).bits - trends.bits
        kept[place] = model.gains[place] > (bits_alone - model.patterns[place].price) / 2
    return selector.keeping(model, kept)


def _beyond_values(
    selector: Selector, model: Selection, is_weak: NDArray[np.bool_], values: Floats
) -> Selection:
    """Less the weak patterns that do not pay once each value of a measure has its own weight.

    A trend has a fixed shape. In very many rows, the words of long texts would patch its misfit.
    """
    target, regression = selector.proposer.target, selector.regression(model.patterns)
    others = regression.without(regression.fit(model.weights), np.flatnonzero(is_weak).tolist())
    logits, distinct = regression.logits(others), np.unique(values)
    bins = np.searchsorted(distinct[:: len(distinct) // _MOST_VALUES + 1], values)
    shifts = np.zeros(bins.max() + 1)
    for _ in range(3):  # Newton's method, with a standard normal prior
        _, means, variances = target.cumulant(logits + shifts[bins])
        slopes = np.bincount(bins, target.weights * (target.response - means)) - shifts
        shifts += np.clip(slopes / (np.bincount(bins, target.weights * variances) + 1), -1, 1)
    logits += shifts[bins]
    kept = [
        not weak or bits_of_a_shift(target, each.rows, logits[each.rows]) > each.price
        for each, weak in zip(model.patterns, is_weak, strict=True)
    ]
    return selector.keeping(model, np.array(kept))
