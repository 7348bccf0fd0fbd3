"""The benchmark's figures. Each panel is one metric of one experiment, for all miners."""

import textwrap
from collections.abc import Sequence
from math import ceil
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from premise.bench.isolation import FAILURES
from premise.studies.benchmark.experiments import EXPERIMENTS
from premise.studies.benchmark.plan import Case, Legend, Panel
from premise.studies.benchmark.tables import METRICS, case_label, caveats, corpus_label
from premise.studies.figures import COLOURS, MARKERS, new_figure

_USUAL_ORDER = [
    *("premise", "premise_label", "pypremise", "grab", "subgroup", "spumante", "tree"),
    "spumante_exact",
]
_SHARES = {"f1", "soft_f1", "precision", "recall", "false_alarm", "share_confirmed"}
_CHARACTERS_AN_INCH = 17


def draw(
    panels: Sequence[Panel],
    summary: pd.DataFrame,
    runs: pd.DataFrame,
    ceiling: pd.DataFrame,
    legend: Legend,
) -> tuple[Figure, pd.DataFrame]:
    """The figure, and the rows of `summary` that it shows."""
    columns = len(panels) if len(panels) <= 3 else ceil(len(panels) / 2)
    figure, axes = new_figure(ceil(len(panels) / columns), columns)
    figure.set_layout_engine("constrained", hspace=0.06, wspace=0.04)
    for unused in axes[len(panels) :]:
        unused.remove()
    experiments = list(dict.fromkeys(experiment for experiment, _ in panels))
    ran = runs[runs["experiment"].isin(experiments) & runs["outcome"].isin(["done", *FAILURES])]
    styles = {name: style for name, style in _styles(legend).items() if name in set(ran["miner"])}

    shown = []
    for letter, axis, (experiment, metric) in zip(ascii_lowercase, axes, panels, strict=False):
        points = summary[(summary["experiment"] == experiment) & (summary["metric"] == metric)]
        corpus, cases = corpus_label(experiment, legend), legend["cases"][experiment]
        failed = ran[(ran["experiment"] == experiment) & (ran["outcome"] != "done")]
        _draw_points(axis, points, failed, cases, styles, metric)
        if metric == "held_out_bits":
            _draw_ceiling(axis, ceiling, cases)
        title = ": ".join(filter(None, [EXPERIMENTS[experiment].title, corpus]))
        axis.set(title=f"({letter}) {title}", xlabel=EXPERIMENTS[experiment].axis)
        shown.append(points.assign(panel=letter, corpus=corpus))

    handles = [
        Line2D([], [], label=legend["miners"][name], **style) for name, style in styles.items()
    ]
    if (ran["outcome"] != "done").any():
        handles.append(Line2D([], [], c="grey", marker="x", ls="", ms=9, label="a run failed"))
    if handles:
        figure.legend(handles=handles, loc="outside upper center", ncols=2 * columns)
    _write_notes(figure, runs, legend, experiments, (ran["outcome"] != "done").any())
    return figure, pd.concat(shown)


def _styles(legend: Legend) -> dict[str, dict[str, Any]]:
    """A built-in miner keeps its colour whichever others take part."""
    added = sorted(set(legend["miners"]) - set(_USUAL_ORDER))
    return {
        name: {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}
        for index, name in enumerate([*_USUAL_ORDER, *added])
        if name in legend["miners"]
    }


def _draw_points(
    axis: Any,
    points: pd.DataFrame,
    failed: pd.DataFrame,
    cases: list[Case],
    styles: dict[str, dict[str, Any]],
    metric: str,
) -> None:
    is_sweep = not isinstance(cases[0]["value"], str)
    places = pd.Series(_places(cases), [str(case["value"]) for case in cases]).sort_values()
    gap = np.diff(places).min() if len(places) > 1 else 1.0
    on_log_scale = metric in ("seconds", "peak_mb", "patterns") and (points["mean"] > 0).any()
    for index, (miner, style) in enumerate(styles.items()):
        # Side by side, or miners that all score 1 would hide each other.
        x = places + gap * (0.3 if is_sweep else 0.7) * ((index + 0.5) / len(styles) - 0.5)
        own = points[points["miner"] == miner].set_index("value").reindex(places.index)
        mean, sd = own["mean"], own["sd"].fillna(0)
        below, above = sd, sd
        if metric in _SHARES:
            below, above = np.minimum(sd, mean), np.minimum(sd, 1 - mean)
        if metric == "false_alarm":  # a share of runs has no spread over runs
            below = above = 0 * sd
        if on_log_scale:
            mean, below = mean.where(mean > 0), np.minimum(sd, 0.9 * mean)
        line = "-" if is_sweep else ""
        axis.errorbar(x, mean, [below, above], ls=line, elinewidth=0.8, zorder=99 - index, **style)
        crosses = x[x.index.isin(failed.loc[failed["miner"] == miner, "value"])]
        at_top = {"transform": axis.get_xaxis_transform(), "scaley": False}
        axis.plot(crosses, [0.975] * len(crosses), "x", c=style["color"], ms=6, mew=1.5, **at_top)
    labels = {str(case["value"]): textwrap.fill(case_label(case), 18) for case in cases}
    axis.set_xticks(places, [labels[value] for value in places.index])
    axis.set(xlim=(places.min() - gap / 2, places.max() + gap / 2), ylabel=METRICS[metric])
    axis.grid(False, axis="x")
    if not is_sweep:
        for border in places[1:] - 0.5:
            axis.axvline(border, c="lightgrey", lw=0.8)
    axis.margins(y=0.1)
    if metric in _SHARES:
        axis.set(ylim=(-0.04, 1.1), yticks=np.linspace(0, 1, 6))
    elif on_log_scale:
        axis.set_yscale("log")
        axis.yaxis.set_major_formatter("{x:,g}")
        axis.yaxis.set_minor_formatter("")
        low, high = np.log10(axis.get_ylim())
        if high - low < 2:  # too few powers of ten to read the scale by
            axis.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    elif len(points) and points["mean"].min() < -points["mean"].max() < 0:
        axis.set_yscale("symlog", linthresh=points["mean"].max(), linscale=3)
        axis.yaxis.set_major_formatter("{x:,g}")


def _places(cases: list[Case]) -> Any:
    """On a log scale where a sweep's values span a factor of ten."""
    if isinstance(cases[0]["value"], str):
        return np.arange(len(cases), dtype=float)
    values = np.array([case["value"] for case in cases], float)
    return np.log(values) if 0 < 10 * values.min() <= values.max() else values


def _draw_ceiling(axis: Any, ceiling: pd.DataFrame, cases: list[Case]) -> None:
    means = ceiling.groupby("value")["all_words_bits"].mean()[[case["value"] for case in cases]]
    x = np.arange(len(cases))
    axis.hlines(means, x - 0.4, x + 0.4, "grey", "dashed", lw=1)
    above = {"xytext": (0, 2), "textcoords": "offset points", "ha": "center", "va": "bottom"}
    axis.annotate("all words", (0, means.iloc[0]), color="dimgrey", size=7, **above)


def _write_notes(
    figure: Figure, runs: pd.DataFrame, legend: Legend, experiments: list[str], any_failed: bool
) -> None:
    planned = {name: legend["cases"][name][0]["repetitions"] for name in experiments}
    counts = ", ".join(
        f"{count} ({EXPERIMENTS[name].title.lower()})" for name, count in planned.items()
    )
    if len(set(planned.values())) == 1:
        counts = str(planned[experiments[0]])
    lead = f"Mean and standard deviation. Runs per point: {counts}."
    if any_failed:
        lead += " A failed run counts as an F1 of 0 and as 0 bits, and in nothing else."
    width = int(figure.get_figwidth() * _CHARACTERS_AN_INCH)
    notes = [textwrap.fill(note, width) for note in [lead, *caveats(runs, legend, experiments)]]
    figure.text(0.01, -0.01, "\n".join(notes), va="top", size=7.5, color="#444444")
