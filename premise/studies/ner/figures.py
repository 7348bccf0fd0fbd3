"""The comparison, one panel for each target and one for the paper's figures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from premise.studies.figures import COLOURS, new_figure
from premise.studies.ner.tables import ARM_LABELS, PUBLISHED

CAPTION = (
    "A dot is a run, a diamond the mean with its standard error. Each panel has its own scale."
)


def draw(runs: pd.DataFrame, comparison: pd.DataFrame, labels: Mapping[str, str]) -> Figure:
    arms = list(runs["arm"].unique())
    figure, axes = new_figure(1, len(labels) + 1, panel=(3.6, 3.6))
    for axis, (target, label) in zip(axes, labels.items(), strict=False):
        for row, arm in enumerate(arms):
            f1s = runs.loc[(runs["target"] == target) & (runs["arm"] == arm), "f1"]
            rows = row + np.linspace(-0.2, 0.2, len(f1s))
            axis.plot(f1s, rows, ".", color=_colour(arm), alpha=0.35, markeredgewidth=0)
        _draw_means(axis, comparison[comparison["target"] == target], arms)
        axis.set(title=label, xlabel="Entity F1 on the test split")
    _draw_means(axes[-1], PUBLISHED, arms)
    axes[-1].set(title="OntoNotes, as published", xlabel="Entity F1")
    axes[0].set_yticklabels([ARM_LABELS[arm] for arm in arms])
    return figure


def _draw_means(axis: Any, means: pd.DataFrame, arms: list[str]) -> None:
    above = {"textcoords": "offset points", "size": 8}
    for arm, f1, error in means[["arm", "f1", "standard_error"]].itertuples(index=False):
        if arm == "untuned":
            axis.axvline(f1, color="grey", linestyle="dashed", linewidth=1)
            place = (f1, len(arms) - 0.3)
            axis.annotate(f"{ARM_LABELS[arm]}: {f1:.3g}", place, (4, 3), color="dimgrey", **above)
        elif arm in arms:
            row = arms.index(arm)
            axis.errorbar(f1, row, xerr=error, fmt="D", color=_colour(arm), capsize=3)
            axis.annotate(f"{f1:.3g}", (f1, row), (0, 9), ha="center", **above)
    axis.set(yticks=range(len(arms)), yticklabels=[], ylim=(len(arms) - 0.3, -0.7))
    axis.grid(False, axis="y")
    axis.margins(x=0.12)
    axis.locator_params("x", nbins=5)


def _colour(arm: str) -> str:
    return COLOURS[list(ARM_LABELS).index(arm)]
