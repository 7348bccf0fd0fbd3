"""Columns tested as a whole, and the outcome by their values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from premise.analysis.splits import Split
from premise.core.breakdowns import Breakdown, Mostly, Slice
from premise.core.effect import Effect
from premise.core.outcome import ErrorFlags, Outcome
from premise.core.targets import Floats
from premise.progress import step
from premise.stats.corrections import holm
from premise.stats.groups import group_p_values
from premise.stats.pooling import pool

Items = NDArray[np.integer]
Mask = NDArray[np.bool_]

_LEFT_TO_EXPLAIN = 1 / 3
"""A column that keeps less of its effect beside an earlier one says nothing new."""
_SLIGHT = 0.1
"""Of the variance that the strongest column explains."""
_CONCENTRATION_LEVEL, _CONCENTRATION_RATIO = 0.01, 1.5
_MOSTLY_RATIO = 2


def find_breakdowns(
    splits: Sequence[Split],
    outcome: Outcome,
    items: Items,
    *,
    level: float,
    seed: int,
    residuals: Floats | None = None,
) -> tuple[Breakdown, ...]:
    """Those that matter, the most telling first. Noise gives any with a chance of `level`.

    `residuals` are the losses beyond any covariates, and are tested in their place.
    """
    losses = outcome.losses if residuals is None else residuals
    p_values = corrected_p_values(splits, losses, items, level, seed)
    found = {split: p for split, p in zip(splits, p_values, strict=True) if p <= level}
    strengths = {split: _explained_variance(split, losses) for split in found}
    return tuple(
        replace(
            break_down(split, outcome, items, found[split]),
            explained_by=explained_by,
            is_slight=strengths[split] < _SLIGHT * max(0, *strengths.values()),
        )
        for split, explained_by in most_telling_first(list(found), losses)
    )


def corrected_p_values(
    splits: Sequence[Split], losses: Floats, items: Items, level: float, seed: int
) -> list[float]:
    tested = [split.tested for split in splits]
    level /= max(len(splits), 1)
    with step("testing the columns"):
        return holm(group_p_values(losses, tested, items, level=level, seed=seed))


def break_down(split: Split, outcome: Outcome, items: Items, p_value: float) -> Breakdown:
    pooled, overall, slices = pool(outcome.values, split.groups, items), outcome.mean(), []
    for at, (label, condition) in enumerate(zip(split.labels, split.conditions, strict=True)):
        rows, interval = split.rows_of(at), (float(pooled.lows[at]), float(pooled.highs[at]))
        effect = Effect(
            n_rows=len(rows),
            n_items=int(pooled.n_items[at]),
            mean=outcome.mean(rows),
            estimate=float(pooled.estimates[at]),
            interval=interval,
            expected=overall,
            excess=outcome.sign * len(rows) * float(pooled.estimates[at] - overall),
            n_errors=outcome.n_errors(rows),
        )
        lean = outcome.sign * ((interval[0] > overall) - (interval[1] < overall))
        slices.append(Slice(label=label, conditions=(condition,), effect=effect, lean=lean))
    if split.numbers is None:
        slices.sort(key=lambda each: -outcome.rounded(outcome.sign * each.effect.estimate))
    return Breakdown(
        column=split.name,
        slices=tuple(slices),
        overall=overall,
        p_value=p_value,
        is_ordered=split.numbers is not None,
        n_rare_values=split.n_rare_values,
    )


def most_telling_first(
    splits: Sequence[Split], losses: Floats
) -> Iterator[tuple[Split, str | None]]:
    """Each with the earlier one that says most of the same, if there is one.

    Subjects come before the topics within them: those explain more, but are more to read.
    """
    strengths = {split: _explained_variance(split, losses) for split in splits}
    waiting = sorted(splits, key=lambda split: -strengths[split])
    residuals: dict[Split, Floats] = {}
    while waiting:
        coarser = (each for each in waiting if _summarises(each, waiting[0], strengths))
        waiting.remove(split := next(coarser, waiting[0]))
        same = (
            earlier.name
            for earlier, left in residuals.items()
            if earlier.column != split.column
            and (
                _summarises(earlier, split, strengths)
                or _explained_variance(split, left) < _LEFT_TO_EXPLAIN * strengths[split]
            )
        )
        if (explained_by := next(same, None)) is None:
            residuals[split] = losses - split.fitted(losses)
        yield split, explained_by


def concentration(cover: Mask, splits: Sequence[Split], items: Items, seed: int) -> Slice | None:
    """The value whose rows are most clearly among the covered ones more often than others."""
    usual, best, merit = cover.mean(), None, 0.0
    for split in splits:
        shares = split.groups @ cover / split.sizes
        merits = split.sizes * (rel_entr(shares, usual) + rel_entr(1 - shares, 1 - usual))
        merits[shares < _CONCENTRATION_RATIO * usual] = 0
        if merits.max() > merit:
            best, merit = (split, split.conditions[merits.argmax()]), merits.max()
    if best is None:
        return None
    outcome, level = ErrorFlags(cover), _CONCENTRATION_LEVEL / len(splits)
    for breakdown in find_breakdowns([best[0]], outcome, items, level=level, seed=seed):
        return next((each for each in breakdown.worse if each.conditions == (best[1],)), None)
    return None


def mostly(cover: Mask, splits: Sequence[Split]) -> Mostly | None:
    """Of the values that more than half of the covered rows have, the least usual one."""
    found = [
        Mostly(condition=condition, share=float(share), usual_share=float(usual))
        for split in splits
        for condition, share, usual in zip(
            split.conditions,
            split.groups @ cover / max(cover.sum(), 1),
            split.sizes / len(cover),
            strict=True,
        )
        if share > 0.5 and share >= min(_MOSTLY_RATIO * usual, (3 + usual) / 4) and usual < 0.7
    ]
    return max(found, key=lambda each: each.share - each.usual_share, default=None)


def _summarises(coarse: Split, fine: Split, strengths: dict[Split, float]) -> bool:
    are_values = coarse.numbers is None and fine.numbers is None
    keeps_enough = strengths[coarse] >= _LEFT_TO_EXPLAIN * strengths[fine]
    is_coarser = len(coarse.labels) < len(fine.labels)
    return are_values and is_coarser and keeps_enough and fine.refines(coarse)


def _explained_variance(split: Split, values: Floats) -> float:
    """Less what as many groups would explain of noise."""
    return float(split.fitted(values).var() - values.var() * split.tested.shape[0] / len(values))
