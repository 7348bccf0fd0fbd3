"""One figure a question: bars of the bits saved, above the learning curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from premise.studies.figures import COLOURS, new_figure

_QUESTIONS = {
    "subquestions": "Do sub-questions help?",
    "pos": "Which parts of speech matter?",
    "order": "Does word order matter?",
    "gender": "Do male-gendered words help more than female ones? (our lists, not the paper's)",
    "explanations": "Do explanations help?",
}
_CONTROLS = {
    "subquestions": "another question's",
    "pos": "as many random words",
    "gender": "words as frequent",
    "explanations": "another pair's",
}
_CORPORA = {
    "sst2": "SST-2 training sentences",
    "esnli": "e-SNLI test pairs",
    "strategyqa": "StrategyQA, standing in for HotpotQA",
    "hotpotqa_yes_no": "HotpotQA, yes/no questions only",
    "hotpotqa_paragraphs": "HotpotQA, recast: is the answer in this paragraph?",
}
_CAPABILITIES = {
    "decomposition": "sub-questions",
    "facts": "sub-questions and facts",
    "order": "word order",
    "excess_masked": "male - female, masked",
    "excess_deleted": "male - female, deleted",
}


def _capability_label(name: str) -> str:
    return _CAPABILITIES.get(name) or name.removeprefix("pos_").replace("_", ", ")


def draw_question(question: str, tables: Mapping[str, pd.DataFrame], encoder: str) -> Figure:
    savings = tables["savings"].query("question == @question")
    panels = savings.groupby(["corpus", "learner"], sort=False)
    figure, axes = new_figure(2, panels.ngroups, panel=(4.8 if panels.ngroups > 1 else 6.0, 3.4))
    for column, ((corpus, learner), rows) in enumerate(panels):
        bars, lines = axes[column], axes[panels.ngroups + column]
        model = encoder if learner == "encoder" else "default learner"
        size = f"{rows['rows'].iloc[0]:,} rows, {rows['seeds'].iloc[0]} seeds"
        bars.set_title(f"{_CORPORA[corpus]}\n{model}\n{size}")
        _draw_bars(bars, rows, question)
        curves = tables["curves"].query("corpus == @corpus and learner == @learner")
        _draw_curves(lines, curves, list(rows["capability"].unique()), question)
    figure.suptitle(_QUESTIONS[question], x=0.01, ha="left", fontweight="bold")
    if question in _CONTROLS:
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def _draw_bars(axes: Any, savings: pd.DataFrame, question: str) -> None:
    groups = savings.groupby("against", sort=False)
    height = 0.7 / groups.ngroups
    for index, (against, rows) in enumerate(groups):
        places = np.arange(len(rows)) + (index - (groups.ngroups - 1) / 2) * height
        control = f"against the matched control ({_CONTROLS.get(question)})"
        axes.barh(
            places,
            rows["bits"],
            height,
            xerr=rows["high"] - rows["bits"],
            color="#C4C4C4" if index else COLOURS[2],
            error_kw={"capsize": 2, "linewidth": 1},
            label=control if against == "control" else "against the original texts",
        )
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(rows)), map(_capability_label, rows["capability"]))
    axes.set(xlabel="bits saved, with a 95% interval", ylim=(len(rows) - 0.3, -0.7))
    axes.grid(axis="y", visible=False)


def _draw_curves(axes: Any, curves: pd.DataFrame, capabilities: list[str], question: str) -> None:
    def draw(capability: str, arm: str, **style: Any) -> None:
        blocks = curves[(curves["capability"] == capability) & (curves["arm"] == arm)]
        if len(blocks):
            # The first block, which costs every arm the same, starts at no row at all.
            trained_on, later = blocks["end"].iloc[:-1], blocks.iloc[1:]
            errors = later["standard_error"] if arm != "control" else None
            axes.errorbar(trained_on, later["bits_per_label"], errors, elinewidth=0.6, **style)

    uniform = curves["bits_per_label"].iloc[0]
    axes.axhline(uniform, color="grey", linestyle="--", linewidth=0.8, label="uniform code")
    draw("original", "original", color="black", label="original")
    drawn = [name for name in capabilities if name in set(curves["capability"])]
    change = {"subquestions": "with {}", "explanations": "with {}", "pos": "{} masked"}
    for index, name in enumerate(drawn):
        label = change.get(question, "shuffled" if question == "order" else "{}")
        colour = COLOURS[index % len(COLOURS)]
        draw(name, "changed", color=colour, label=label.format(_capability_label(name)))
        draw(name, "control", color=colour, linestyle=":", linewidth=1)
    if question in _CONTROLS:
        axes.errorbar([], [], color="grey", linestyle=":", linewidth=1, label="matched controls")
    axes.set(xscale="log", xlabel="rows sent before the block", ylabel="bits per label, ± s.e.")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="x", which="minor", labelbottom=False)
    axes.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2)
