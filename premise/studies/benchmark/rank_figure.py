"""The leaderboard's picture: in each ranking, every miner's mean with its interval."""

from collections.abc import Mapping
from math import ceil

from matplotlib.figure import Figure

from premise.studies.benchmark.cases import Legend
from premise.studies.benchmark.figures import styles_of
from premise.studies.benchmark.ranking import Standings
from premise.studies.figures import new_figure

_INCHES_A_MINER = 0.19


def draw_ranks(standings: Mapping[str, Standings], legend: Legend) -> Figure:
    styles = styles_of(legend["miners"])
    height = 0.8 + _INCHES_A_MINER * len(legend["miners"])
    n_panels = max(len(standings), 1)
    figure, axes = new_figure(ceil(n_panels / 2), min(n_panels, 2), panel=(5.4, height))
    for axis, each in zip(axes, standings.values(), strict=False):
        ranked = each.table.dropna(subset="rank")
        for place, row in enumerate(ranked.itertuples()):
            colour = styles[row.Index]["color"]
            axis.plot([row.low, row.high], [place, place], color=colour)
            axis.plot(row.mean, place, **styles[row.Index])
        axis.set_yticks(range(len(ranked)), [legend["miners"][miner] for miner in ranked.index])
        axis.set(ylim=(len(ranked) - 0.4, -0.6), xlabel="mean, with its 95% interval")
        axis.set(title=each.title)
    for unused in axes[len(standings) :]:
        unused.set_axis_off()
    return figure
