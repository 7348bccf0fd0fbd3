"""The same findings in the form that a reader can use best."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from premise.conditions.absence import Absence
from premise.conditions.measures import Range
from premise.conditions.phrases import as_written
from premise.core.conditions import Clause, Condition
from premise.core.dataset import Dataset
from premise.mining.label.describe import Found, Sample, rows_where
from premise.mining.label.screening import MIN_SUPPORT

_NEARLY_ALL = 0.75


def reword(found: Sequence[Found], sample: Sample, kinds: Collection[str]) -> list[Found]:
    reworded: dict[frozenset[Condition], Found] = {}
    for each in found:
        if sample.before is None:  # rows that got better do not imply others that got worse
            each = _telling_side(each, sample, kinds)
        if "words" in kinds and "absence" in kinds:
            each = _by_words(each, sample.dataset)
        if "phrases" in kinds and sample.dataset.sequences is not None:
            each = _in_phrases(each, sample)
        reworded.setdefault(frozenset(each.conditions), each)
    return list(reworded.values())


def _telling_side(found: Found, sample: Sample, kinds: Collection[str]) -> Found:
    """A lone condition and its opposite are one fact. This prefers the side with the errors,
    unless that side is nearly every row."""
    share = found.trend_share or len(found.rows) / len(sample.dataset)
    widest_strength = 1 - _NEARLY_ALL if found.trend_share else 0.5
    if share < (_NEARLY_ALL if found.weight > 0 else widest_strength) or len(found.conditions) > 1:
        return found
    match found.conditions[0]:
        case Clause(tokens=(token,)) if "absence" in kinds:
            opposite: Condition = Absence(token)
        case Absence(token=token) if "words" in kinds:
            opposite = Clause((token,))
        case Range() as cut:
            opposite = replace(cut, low=cut.high, high=cut.low)
        case _:
            return found
    rows = rows_where(sample.dataset, [opposite])
    if len(rows) + len(found.rows) < len(sample.dataset):  # an empty cell is in neither range
        return found
    return replace(found, conditions=(opposite,), rows=rows, weight=-found.weight)


def _by_words(found: Found, dataset: Dataset) -> Found:
    """A range that only stands for a word, among the rows of the other conditions, becomes it."""
    for cut in found.conditions if len(found.conditions) > 1 else ():
        if not isinstance(cut, Range):
            continue
        rest = tuple(each for each in found.conditions if each != cut)
        excluded = np.setdiff1d(rows_where(dataset, rest), found.rows, assume_unique=True)
        if len(excluded) < MIN_SUPPORT:
            continue
        inside, outside = (dataset.matrix[rows].sum(axis=0) for rows in (found.rows, excluded))
        for token in np.flatnonzero((inside == len(found.rows)) & (outside == 0)):
            return replace(found, conditions=(*rest, Clause((dataset.vocabulary[token],))))
        for token in np.flatnonzero((inside == 0) & (outside == len(excluded))):
            return replace(found, conditions=(Absence(dataset.vocabulary[token]), *rest))
    return found


def _in_phrases(found: Found, sample: Sample) -> Found:
    """The text decides this, so it is free. The outcomes only veto dropping telling rows."""
    conditions = as_written(found.conditions, sample.dataset, found.rows)
    if conditions == found.conditions:
        return found
    rows, target = rows_where(sample.dataset, conditions), sample.target
    mean = target.weights @ target.response / target.weights.sum()
    before, after = (
        (target.weights[each] @ (target.response[each] - mean)) ** 2 / target.weights[each].sum()
        for each in (found.rows, rows)
    )
    return replace(found, conditions=conditions, rows=rows) if after > 0.9 * before else found
