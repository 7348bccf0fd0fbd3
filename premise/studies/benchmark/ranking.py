"""Ranks miners on the runs that all of them made, with intervals and paired tests over seeds."""

from dataclasses import dataclass
from itertools import permutations
from math import nan

import pandas as pd
from scipy import stats

from premise.stats.means import t_margin
from premise.studies.benchmark.cases import Legend
from premise.studies.benchmark.experiments import EXPERIMENTS

_LEVEL = 0.05
_PROBLEM = ["experiment", "value", "seed"]


@dataclass(frozen=True)
class Standings:
    table: pd.DataFrame
    """By miner, best first: `rank`, `mean`, `low`, `high`, and a mean for each experiment."""
    pairs: pd.DataFrame
    """The `lead` of each ranked `miner` over each `other`, with `low`, `high` and `p_value`."""
    problems: pd.DataFrame
    """The experiments, values and seeds that count."""


def rank(runs: pd.DataFrame, metric: str) -> Standings:
    """Every experiment weighs the same, and within it every value.

    A miner without a run in some experiment has no rank. Any other's rank is one more than the
    number of miners that beat it in a paired t-test. One seed allows no test, and means decide.
    """
    # A run that was spared, after three had failed, has failed too.
    earlier = runs.groupby(["experiment", "value", "miner"])[metric].ffill()
    runs = runs.assign(score=runs[metric].mask(runs["outcome"] == "not run", earlier))
    wide = runs.pivot_table("score", _PROBLEM, "miner", sort=False)
    wide = wide.reindex(columns=runs["miner"].unique())
    ranked = wide.columns[wide.notna().groupby("experiment").any().all() & (len(wide) > 0)]
    shared = wide.dropna(subset=ranked)
    values_at_seed = shared.groupby("seed").transform("size")
    shared = shared[values_at_seed == values_at_seed.max()]
    by_seed = shared[ranked].groupby(["seed", "experiment"]).mean().groupby("seed").mean()

    pairs = pd.DataFrame(
        [(a, b, *_paired(by_seed[a] - by_seed[b])) for a, b in permutations(ranked, 2)],
        columns=["miner", "other", "lead", "low", "high", "p_value"],
    )
    wins = pairs[(pairs["lead"] > 1e-9) & ~(pairs["p_value"] >= _LEVEL)]
    mean, margin = by_seed.mean(), t_margin(by_seed.std(), len(by_seed))
    overall = {
        "rank": 1 + wins["other"].value_counts().reindex(ranked, fill_value=0),
        "mean": mean,
        "low": mean - margin,
        "high": mean + margin,
    }
    by_experiment = shared.groupby("experiment", sort=False).agg(lambda x: x.mean(skipna=False))
    table = pd.DataFrame(overall, wide.columns).astype(float).join(by_experiment.T)
    table = table.sort_values(["rank", "mean"], ascending=[True, False], kind="stable")
    return Standings(table, pairs, shared.index.to_frame(index=False))


def _paired(leads: pd.Series) -> tuple[float, float, float, float]:
    lead, margin = leads.mean(), t_margin(leads.std(), len(leads))
    if margin == 0:
        return lead, lead, lead, float(lead == 0)
    p_value = nan if len(leads) < 2 else 2 * stats.t.sf(abs(lead) / leads.sem(), len(leads) - 1)
    return lead, lead - margin, lead + margin, p_value


def all_standings(runs: pd.DataFrame, legend: Legend) -> dict[str, Standings]:
    """By strict F1, by rows, and as "held_out/NAME" by the bits on each real data set."""
    planted = runs[runs["experiment"].isin([n for n, e in EXPERIMENTS.items() if e.is_ranked])]
    standings = {
        metric: rank(planted, metric)
        for metric in ("f1", "row_f1")
        if planted[metric].notna().any()
    }
    for case in legend["cases"].get("held_out", []):
        own = runs[(runs["experiment"] == "held_out") & (runs["value"] == case["value"])]
        if own["held_out_bits"].notna().any():
            standings[f"held_out/{case['value']}"] = rank(own, "held_out_bits")
    return standings


def means_over(runs: pd.DataFrame, standings: Standings, metrics: list[str]) -> pd.DataFrame:
    """By miner: other metrics of the runs that were ranked, weighted alike."""
    counted = runs.merge(standings.problems)
    return counted.groupby(["miner", "experiment"])[metrics].mean().groupby("miner").mean()
