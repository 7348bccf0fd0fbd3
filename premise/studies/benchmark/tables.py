"""From the records of single runs to tidy tables."""

from collections.abc import Iterable
from math import nan
from os import PathLike
from textwrap import shorten

import pandas as pd

from premise.bench.isolation import FAILURES
from premise.io.text import read_json
from premise.studies.benchmark.experiments import EXPERIMENTS
from premise.studies.benchmark.plan import Case, Legend

METRICS = {
    "f1": "strict F1",
    "soft_f1": "soft F1",
    "precision": "precision",
    "recall": "recall",
    "false_alarm": "share of runs with a pattern",
    "held_out_bits": "bits saved on the held-out half",
    "share_confirmed": "share of patterns that hold up",
    "online_bits": "bits saved in the online code",
    "patterns": "patterns",
    "error_patterns": "patterns that lean to errors",
    "mean_length": "tokens per pattern",
    "seconds": "seconds",
    "peak_mb": "peak memory added (MB)",
}
POINT = ["experiment", "value", "miner"]
RUN_COLUMNS = [*POINT, "seed", "outcome", *METRICS, "message"]
RANKED = ("length", "shift", "label_noise", "clauses", "imbalance", "natural")
_AVERAGED = ("f1", "soft_f1", "precision", "recall", "patterns", "seconds", "peak_mb")
_ON_FLAGS = {
    "shuffled": ("false_alarm",),
    "held_out": ("held_out_bits", "share_confirmed", "patterns", "seconds"),
    "online": ("online_bits",),
}
_WORDS = {"timeout": "timed out", "memory": "hit the memory cap", "crash": "crashed"}


def read_runs(paths: Iterable[str | PathLike[str]]) -> pd.DataFrame:
    """One row a run. A run that failed has found nothing, so it scores 0 on F1 and on bits."""
    records = [
        record | {"value": str(record["value"])} for path in paths for record in read_json(path)
    ]
    runs = pd.DataFrame(records, columns=[*RUN_COLUMNS, "rows", "tokens", "found"])
    runs = runs.astype(dict.fromkeys(METRICS, float) | {"message": object})
    failed = runs["outcome"].isin(FAILURES)
    has_truth = runs["experiment"].isin([name for name, e in EXPERIMENTS.items() if e.has_truth])
    runs.loc[failed & has_truth, ["f1", "soft_f1", "precision", "recall"]] = 0.0
    for experiment in ("held_out", "online"):
        runs.loc[failed & (runs["experiment"] == experiment), f"{experiment}_bits"] = 0.0
    return runs


def read_ceiling(path: str | PathLike[str]) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"value": str}, keep_default_na=False)


def summarise(runs: pd.DataFrame) -> pd.DataFrame:
    """Mean and standard deviation of each metric at each point, and the runs behind them."""
    long = runs.melt(POINT, list(METRICS), "metric", "score").dropna(subset="score")
    scores = long.groupby([*POINT, "metric"], sort=False)["score"]
    summary = scores.agg(mean="mean", sd="std", runs="count").reset_index()
    failed = runs.assign(failed=runs["outcome"].isin(FAILURES)).groupby(POINT)["failed"].sum()
    return summary.join(failed, on=POINT)


def case_label(case: Case) -> str:
    value, source = case["value"], case["source"]
    return source["label"] if source and isinstance(value, str) else f"{value:,g}"


def corpus_label(experiment: str, legend: Legend) -> str:
    """Empty where the experiment's values name the data sets."""
    source = legend["cases"][experiment][0]["source"]
    if EXPERIMENTS[experiment].axis is None:
        return ""
    return source["label"] if source else "made-up Zipf text"


def caveats(runs: pd.DataFrame, legend: Legend, experiments: Iterable[str]) -> list[str]:
    """A sentence for each miner with options set, fewer runs than planned or unfinished runs."""
    titles = {name: EXPERIMENTS[name].title.lower() for name in experiments}
    sentences = []
    for miner, label in legend["miners"].items():
        tried = runs[(runs["miner"] == miner) & (runs["outcome"] != "not run")]
        places: dict[str, list[str]] = {}
        for name, title in titles.items():
            if options := legend["options"].get((name, miner)):
                settings = ", ".join(f"{key}={value}" for key, value in options.items())
                places.setdefault(settings, []).append(title)
            cases = legend["cases"][name]
            for remark, values in _remarks(tried[tried["experiment"] == name], cases).items():
                place = title if len(values) == len(cases) else f"{title} ({', '.join(values)})"
                places.setdefault(remark, []).append(place)
        parts = [
            remark if where == list(titles.values()) else f"{remark} on {', '.join(where)}"
            for remark, where in places.items()
        ]
        if parts:
            sentences.append(f"{label}: {'; '.join(parts)}.")
    return sentences


def _remarks(tried: pd.DataFrame, cases: list[Case]) -> dict[str, list[str]]:
    """Each remark, with the values that it is true of."""
    remarks: dict[str, list[str]] = {}
    for case in cases:
        at = tried[tried["value"] == str(case["value"])]
        said = []
        if len(at) < case["repetitions"]:
            said.append({0: "not run", 1: "1 run"}.get(len(at), f"{len(at)} runs"))
        for outcome, group in at[at["outcome"] != "done"].groupby("outcome"):
            what = _WORDS.get(outcome, outcome)
            share = "" if len(group) == len(at) else f"{len(group)} of {len(at)} "
            message = shorten(group["message"].iloc[0].partition("\n")[0], 100, placeholder="…")
            said.append(f"{share}{what} ({message})")
        for remark in said:
            remarks.setdefault(remark, []).append(case_label(case))
    return remarks


def leaderboard(runs: pd.DataFrame, legend: Legend) -> pd.DataFrame:
    """One row a miner, best first: by strict F1 where patterns were planted, else by held-out bits.

    Every sweep weighs the same, and within it every value. A miner that left out a value has
    no score for that sweep, and none overall.
    """
    summary = summarise(runs)
    board = pd.DataFrame({"label": legend["miners"]}).rename_axis("miner")
    ranked = [name for name in RANKED if name in legend["cases"]]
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
