"""The outcome along a measure."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from premise.conditions.measures import Range
from premise.core.findings import Findings
from premise.report.document import Axis, Band, Mark, Tone, Trend
from premise.report.folding import Finding, only_range
from premise.report.wording import Wording, capitalised, count
from premise.stats.items import item_correlation, mean_interval

_BANDS = 5
_MOST_TRENDS = 4
_SMALLEST_BAND = 0.08
"""Of the rows. A quantile nearer than this to one of the patterns' own cuts is left out."""


def trends_of(result: Findings, findings: Iterable[Finding], words: Wording) -> dict[int, Trend]:
    """By rank, for the first findings that are about a measure alone or have several cuts."""
    trends: dict[int, Trend] = {}
    for finding in findings if result.dataset is not None else ():
        is_trend = len(finding.head.conditions) == 1 or len(finding.members) > 1
        if is_trend and only_range(finding.head) and len(trends) < _MOST_TRENDS:
            trend = _trend(result, finding, words)
            if all(trend.caption != earlier.caption for earlier in trends.values()):
                trends[finding.rank] = trend
    return trends


def _trend(result: Findings, finding: Finding, words: Wording) -> Trend:
    dataset, cut = result.dataset, only_range(finding.head)
    assert dataset is not None and cut
    others = [each for each in finding.head.conditions if each != cut]
    values = cut.values(dataset)
    rows = np.flatnonzero(
        np.logical_and.reduce([~np.isnan(values), *(each.holds(dataset) for each in others)])
    )
    cuts = [each.holds(dataset)[rows] for each in filter(None, map(only_range, finding.members))]
    outcomes = dataset.errors if dataset.scores is None else dataset.scores
    correlation = item_correlation(dataset.outcomes, dataset.item_ids)
    bands = []
    for own in (rows[band] for band in _bands(values[rows], cuts)):
        start = (outcomes if result.before is None else result.before.outcomes[own]).mean()
        interval = mean_interval(outcomes[own], dataset.item_ids[own], correlation)
        mark = Mark(outcomes[own].mean(), interval, start)
        was = "" if result.before is None else f"{words.write(start)} -> "
        label = " to ".join(dict.fromkeys(_show(cut, values[own][end]) for end in (0, -1)))
        tone: Tone = "error" if (mark.value > start) == words.higher_is_worse else "correct"
        bands.append(Band(label, was + words.write(mark.value), count(len(own), "row"), mark, tone))
    ends = [end for band in bands for end in (*band.mark.interval, band.mark.start)]
    where = f", where {' & '.join(map(str, others))}" if others else ""
    line = words.models[0] if words.models else f"all rows, {words.write(outcomes.mean())}"
    return Trend(
        f"{capitalised(words.rate)} by {cut.label}{where}",
        bands,
        Axis({min(ends): "", np.nextafter(max(ends), np.inf): ""}),
        f"With 95% intervals. The line is for {line}.",
    )


def _bands(values: NDArray[np.float64], cuts: list[NDArray[np.bool_]]) -> list[NDArray[np.intp]]:
    """Runs of rising values, which end where a cut does and otherwise near the quantiles."""
    order = np.argsort(values, kind="stable")
    ends = {0, len(order)}
    for holds in cuts:
        ends.update((np.flatnonzero(np.diff(holds[order])) + 1).tolist())
    quantiles = np.quantile(values, np.arange(1, _BANDS) / _BANDS, method="lower")
    for end in np.searchsorted(values[order], quantiles, side="right").tolist():
        if min(abs(end - other) for other in ends) >= _SMALLEST_BAND * len(order):
            ends.add(end)
    return [order[start:end] for start, end in pairwise(sorted(ends))]


def _show(cut: Range, value: float) -> str:
    return cut.show(value if value.is_integer() else float(f"{value:.4g}"))
