"""Figures 7 to 9 of Smit (2023), from the study's tables."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.ticker import FuncFormatter, PercentFormatter

from premise.studies.figures import COLOURS, MARKERS, new_figure
from premise.studies.shortcuts import thesis
from premise.studies.shortcuts.tables import SETS

_COLOUR = {"neutral": "#777777", "SUPPORTS": COLOURS[0], "REFUTES": COLOURS[1]}
_SHARE = "share of claims, labels weighted 73:27"
_TAGS_DRAWN = 10


def draw_lengths(table: pd.DataFrame) -> Figure:
    figure, (counts, shares) = new_figure(1, 2, panel=(4.6, 3.5))
    for name, marker in zip(SETS, MARKERS, strict=False):
        rows = table[table["set"] == name]
        style = {"color": _COLOUR[name], "marker": marker}
        other = style | {"markerfacecolor": "white", "linestyle": ":"}
        counts.plot("length", "sequences", data=rows, label=name, **style)
        shares.plot("length", "largest_share", data=rows, label=name, **style)
        shares.plot("length", "thesis_largest_share", data=rows, label=f"{name}, thesis", **other)
    shares.axhline(thesis.THRESHOLD, color="red", linewidth=0.8, label="thesis's threshold")
    counts.set(title="Frequent sequences", ylabel="sequences", ylim=(0, None))
    shares.set(title="The commonest sequence of each set", ylabel=_SHARE, yscale="log")
    shares.set_ylim(bottom=min(0.001, shares.get_ylim()[0]))
    shares.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    for axes in counts, shares:
        axes.set(xlabel="tokens in a sequence", xticks=table["length"].unique())
    shares.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def draw_sets(sequences: pd.DataFrame, tags: pd.DataFrame) -> Figure:
    figure, (venn, bars) = new_figure(1, 2, panel=(5.4, 4.4))
    for name, centre in ("SUPPORTS", -0.62), ("REFUTES", 0.62):
        venn.add_patch(Ellipse((centre, 0), 2.5, 2, color=_COLOUR[name], alpha=0.2, linewidth=0))
    for name, centre in ("SUPPORTS", -1.2), ("neutral", 0), ("REFUTES", 1.2):
        members = sequences[sequences["set"] == name]
        leading = tags.nlargest(3, name)
        lines = [f"{row['tag']} {row[name]:.0%}" for _, row in leading.iterrows()]
        lines += ["", *(f'"{each}"' for each in members["sequence"].head(3))]
        venn.text(centre, 0.36, f"{name}\n{len(members):,}", ha="center", weight="bold")
        venn.text(centre, 0.28, "\n".join(lines), ha="center", va="top", size="small")
    venn.set(title="Sequences, their commonest tags and members", xlim=(-1.9, 1.9), ylim=(-1, 1))
    venn.axis("off")

    drawn = tags.head(_TAGS_DRAWN).set_index("tag")
    drawn = drawn.loc[:, drawn.any()]
    for place, (title, shares) in enumerate(drawn.items()):
        name, width = str(title).partition(",")[0], 0.84 / drawn.shape[1]
        at = np.arange(len(drawn)) + (place + 0.5) * width - 0.42
        members = sequences[
            (sequences["set"] == name) & (sequences["significant"] | (title == name))
        ]
        label = f"{title}: {members['length'].sum():,} words of {len(members):,} sequences"
        bars.bar(at, shares, width, label=label, **_fill(name, hollow=title != name))
    bars.set_xticks(range(len(drawn)), drawn.index, size="small")
    bars.set(title="Parts of speech", ylabel="share of the words in a set's sequences")
    bars.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    bars.grid(False, axis="x")
    bars.legend(fontsize="small", loc="upper left", bbox_to_anchor=(0, -0.08))
    return figure


def draw_words(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(2, 3, panel=(3.3, 2.1))
    for name, top, bottom in zip(SETS, axes[:3], axes[3:], strict=True):
        rows = table[table["set"] == name]
        ours, theirs = rows.dropna(subset="sequence"), rows.dropna(subset="thesis_sequence")
        _bars(top, ours["sequence"], ours["share"], 0, 0.6, _fill(name))
        words = theirs["thesis_sequence"]
        _bars(bottom, words, theirs["its_share_here"], -0.2, 0.4, _fill(name) | {"label": "here"})
        hollow = _fill(name, hollow=True) | {"label": "thesis"}
        _bars(bottom, words, theirs["thesis_share"], 0.2, 0.4, hollow)
        top.set_title(f"{name}: commonest here")
        bottom.set_title(f"{name}: the thesis's words")
    axes[-1].legend(loc="lower right", fontsize="small")
    figure.supxlabel(_SHARE, size="medium")
    return figure


def _bars(
    axes: Any, words: pd.Series, shares: pd.Series, shift: float, height: float, style: Any
) -> None:
    bars = axes.barh(np.arange(len(words)) + shift, shares, height, **style)
    labels = [f"{share:.0%}" if share > 0.1 else f"{share:.2%}" for share in shares]
    axes.bar_label(bars, labels, padding=2, size="small")
    axes.set_yticks(range(len(words)), [f'"{word}"' for word in words])
    axes.yaxis.set_inverted(True)
    axes.margins(x=0.22)
    axes.xaxis.set_visible(False)
    axes.spines["bottom"].set_visible(False)
    axes.grid(False)


def _fill(name: str, hollow: bool = False) -> dict[str, Any]:
    colour = _COLOUR[name]
    return {"facecolor": "white" if hollow else colour, "edgecolor": colour, "linewidth": 0.9}
