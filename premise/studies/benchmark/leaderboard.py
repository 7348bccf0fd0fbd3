"""All miners side by side: on planted patterns, on shuffled flags and on real flags."""

from itertools import groupby
from math import nan

import pandas as pd

from premise.bench.isolation import FAILURES
from premise.report.markdown import bullets, document, escape, number, table
from premise.report.wording import count
from premise.studies.benchmark.experiments import EXPERIMENTS
from premise.studies.benchmark.plan import Case, Legend
from premise.studies.benchmark.tables import case_label, caveats, corpus_label, summarise

_RANKED = ("length", "shift", "label_noise", "clauses", "imbalance", "natural")
_AVERAGED = ("f1", "soft_f1", "precision", "recall", "patterns", "seconds", "peak_mb")
_ON_FLAGS = {
    "shuffled": ("false_alarm",),
    "held_out": ("held_out_bits", "share_confirmed", "patterns", "seconds"),
    "online": ("online_bits",),
}


def leaderboard(runs: pd.DataFrame, legend: Legend) -> pd.DataFrame:
    """One row a miner, best first: by strict F1 where patterns were planted, else by held-out bits.

    Every sweep weighs the same, and within it every value. A miner that left out a value has
    no score for that sweep, and none overall.
    """
    summary = summarise(runs)
    board = pd.DataFrame({"label": legend["miners"]}).rename_axis("miner")
    ranked = [name for name in _RANKED if name in legend["cases"]]
    n_values = pd.Series({name: len(cases) for name, cases in legend["cases"].items()})

    def by_sweep(metric: str) -> pd.DataFrame:
        points = summary[summary["metric"] == metric].groupby(["miner", "experiment"])["mean"]
        is_whole = points.size().unstack().eq(n_values)
        return points.mean().unstack().where(is_whole).reindex(index=board.index, columns=ranked)

    if ranked:
        for metric in _AVERAGED:
            board[metric] = by_sweep(metric).mean(axis=1, skipna=False)
        board = board.join(by_sweep("f1").add_prefix("f1/"))
    points = summary.set_index(["experiment", "value", "metric", "miner"])["mean"].to_dict()
    for experiment, metrics in {"natural": ("f1",), **_ON_FLAGS}.items():
        for case in legend["cases"].get(experiment, []):
            for metric in metrics:
                key = experiment, case["value"], metric
                board["/".join(map(str, key))] = [points.get((*key, m), nan) for m in board.index]
    merit = board["f1"] if ranked else board.filter(like="/held_out_bits").sum(axis=1, skipna=False)
    board.insert(0, "rank", merit.round(4).rank(method="min", ascending=False).astype("Int64"))
    return board.sort_values("rank", kind="stable").reset_index()


def leaderboard_page(
    board: pd.DataFrame, runs: pd.DataFrame, ceiling: pd.DataFrame, legend: Legend
) -> str:
    cases = legend["cases"]
    real = {case["value"]: case for name in ("held_out", "online") for case in cases.get(name, [])}
    remarks = caveats(runs, legend, cases)
    return document(
        "# Leaderboard",
        _planted(board, legend) if "f1" in board else "",
        _shuffled(board, runs, cases["shuffled"]) if "shuffled" in cases else "",
        "## Real flags" if real else "",
        "Each miner sees a random half of the rows. A logistic regression on its patterns then "
        "saves bits on the other half's flags, over the base rate; a pattern holds up if its "
        "one-sided p there is below 0.05. Online bits are those saved when the flags are sent "
        "block by block, each with the patterns of the blocks before it."
        if real
        else "",
        *(_real(board, ceiling, case) for case in real.values()),
        "## Options, limits and failures" if remarks else "",
        "A failed run has found nothing: it counts as an F1 of 0, and as 0 bits."
        if runs["outcome"].isin(FAILURES).any()
        else "",
        bullets(remarks),
    )


def _planted(board: pd.DataFrame, legend: Legend) -> str:
    sweeps = [name for name in _RANKED if name in legend["cases"] and name != "natural"]
    columns = {EXPERIMENTS[name].title: f"f1/{name}" for name in sweeps} | {
        f"Natural, {case_label(case)}": f"natural/{case['value']}/f1"
        for case in legend["cases"].get("natural", [])
    }
    corpora = "; ".join(
        f"{corpus} ({', '.join(EXPERIMENTS[name].title.lower() for name in names)})"
        for corpus, names in groupby(sweeps, lambda name: corpus_label(name, legend))
    )
    miners = board.to_dict("records")
    scores = [
        {"#": miner["rank"] or "-", "Miner": miner["label"], "Mean": number(miner["f1"], ".3f")}
        | {title: number(miner[key], ".3f") for title, key in columns.items()}
        for miner in miners
    ]
    details = [
        {
            "Miner": miner["label"],
            "Soft F1": number(miner["soft_f1"], ".3f"),
            "Precision": number(miner["precision"], ".3f"),
            "Recall": number(miner["recall"], ".3f"),
            "Patterns": number(miner["patterns"], ",.1f"),
            "Seconds": number(miner["seconds"], ",.3f"),
            "Peak MB added": number(miner["peak_mb"], ",.0f"),
        }
        for miner in miners
    ]
    return document(
        "## Planted patterns",
        "Strict F1. In the mean every sweep weighs the same, the natural patterns counting as one."
        + (f" Corpora: {escape(corpora)}." if corpora else ""),
        table(scores),
        "Other means over the same runs:",
        table(details),
    ).rstrip()


def _shuffled(board: pd.DataFrame, runs: pd.DataFrame, cases: list[Case]) -> str:
    def alarms(miner: str, case: Case) -> str:
        at = (runs["miner"] == miner) & (runs["value"] == case["value"])
        alarm = runs.loc[at, "false_alarm"].dropna()
        return f"{alarm.sum():.0f} of {len(alarm)}" if len(alarm) else "-"

    rows = [
        {"Miner": label} | {case_label(case): alarms(miner, case) for case in cases}
        for miner, label in zip(board["miner"], board["label"], strict=True)
    ]
    lead = "Runs that report any pattern, where the right answer is none."
    return document("## Shuffled flags", lead, table(rows)).rstrip()


def _real(board: pd.DataFrame, ceiling: pd.DataFrame, case: Case) -> str:
    name = case["value"]
    splits = ceiling.loc[ceiling["value"] == name, "all_words_bits"]
    most = splits.mean() if len(splits) else nan
    bits = f"held_out/{name}/held_out_bits"
    miners = board.sort_values(bits, ascending=False) if bits in board else board
    rows = [
        {
            "Miner": miner["label"],
            "Held-out bits": number(miner.get(bits), ",.0f"),
            "Share of all words": number(miner.get(bits, nan) / most if most > 0 else nan, ".0%"),
            "Patterns": number(miner.get(f"held_out/{name}/patterns"), ",.1f"),
            "Hold up": number(miner.get(f"held_out/{name}/share_confirmed"), ".0%"),
            "Seconds": number(miner.get(f"held_out/{name}/seconds"), ",.3f"),
            "Online bits": number(miner.get(f"online/{name}/online_bits"), ",.0f"),
        }
        for miner in miners.to_dict("records")
    ]
    lead = f"Means over {count(len(splits), 'split')}. All words together save {most:,.0f} bits."
    heading = f"### {escape(case_label(case))}"
    return document(heading, lead if len(splits) else "", table(rows)).rstrip()
