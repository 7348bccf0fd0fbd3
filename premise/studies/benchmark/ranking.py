"""Ranks miners by their means on the same problems and seeds, and says which leads are sure."""

from dataclasses import dataclass
from itertools import combinations
from math import nan

import pandas as pd
from scipy import stats

from premise.stats.corrections import holm
from premise.stats.counts import wilson_interval
from premise.stats.means import share_interval, t_margin
from premise.studies.benchmark.cases import Case, Legend
from premise.studies.benchmark.scoring import METRICS, SHARES

_LEVEL = 0.05
_PROBLEM = ["experiment", "value", "seed"]
_PAIR = ["miner", "other", "lead", "low", "high", "p_value"]
_DIGITS = 9
"""Means that agree to this many places are equal."""
_NEVER_NEGATIVE = {"patterns", "error_patterns", "mean_length", "seconds", "cpu_seconds", "peak_mb"}


@dataclass(frozen=True)
class Standings:
    table: pd.DataFrame
    """By miner, best first: `rank`, `mean`, `low`, `high`, and a mean for each experiment."""
    pairs: pd.DataFrame
    """The `lead` of each ranked `miner` over each `other` below it, with `low` and `high`.

    `p_value` is of the paired t-test, and `p_corrected` holds for all pairs at once.
    """
    problems: pd.DataFrame
    """The experiments, values and seeds that count."""
    metric: str
    case: Case | None
    """The real data set, unless the problems are planted."""

    @property
    def title(self) -> str:
        if self.case:
            return f"held-out bits on {self.case['label']}"
        return f"{METRICS[self.metric]} on planted problems"

    def ties(self, miner: str) -> list[str]:
        """The miners that the seeds cannot tell from this one, best first."""
        unsure = self.pairs[~(self.pairs["p_corrected"] < _LEVEL)]
        above = unsure.loc[unsure["other"] == miner, "miner"]
        return [*above, *unsure.loc[unsure["miner"] == miner, "other"]]


def rank(runs: pd.DataFrame, metric: str, case: Case | None = None) -> Standings:
    """Every experiment weighs the same, and within it every value.

    The mean alone decides, so an unsteady miner gains nothing. One that lacks a run has no rank.
    """
    wide = runs.pivot_table(metric, _PROBLEM, "miner", sort=False)
    wide = wide.reindex(columns=runs["miner"].unique())
    # A config may give one experiment more seeds than another.
    values_at_seed = wide.groupby("seed").transform("size")
    wide = wide[values_at_seed == values_at_seed.max()]
    by_seed = wide.dropna(axis=1).groupby(["seed", "experiment"]).mean().groupby("seed").mean()
    means = by_seed.mean().round(_DIGITS).sort_values(ascending=False, kind="stable")

    leads = [(a, b, *_paired(by_seed[a] - by_seed[b])) for a, b in combinations(means.index, 2)]
    pairs = pd.DataFrame(leads, columns=_PAIR)
    pairs["p_corrected"] = holm(pairs["p_value"].tolist())
    ends = [interval(metric, means[m], by_seed[m].std(), len(by_seed)) for m in means.index]
    table = pd.DataFrame({"rank": means.rank(method="min", ascending=False), "mean": means})
    table = table.join(pd.DataFrame(ends, means.index, ["low", "high"]))
    table = table.reindex([*means.index, *wide.columns.difference(means.index, sort=False)])
    by_experiment = wide.groupby("experiment", sort=False).mean(skipna=False)
    problems = wide.index.to_frame(index=False)
    return Standings(table.join(by_experiment.T), pairs, problems, metric, case)


def interval(metric: str, mean: float, deviation: float, n_runs: int) -> tuple[float, float]:
    """The 95% interval of a mean, within the metric's range."""
    if metric == "false_alarm":
        return wilson_interval(mean * n_runs, n_runs)
    if metric in SHARES:
        return share_interval(mean, deviation, n_runs)
    margin = t_margin(deviation, n_runs)
    return max(mean - margin, 0) if metric in _NEVER_NEGATIVE else mean - margin, mean + margin


def _paired(leads: pd.Series) -> tuple[float, float, float, float]:
    leads = leads.round(_DIGITS)
    lead, margin = leads.mean(), t_margin(leads.std(), len(leads))
    if margin == 0:
        return lead, lead, lead, float(lead == 0)
    p_value = nan if len(leads) < 2 else 2 * stats.t.sf(abs(lead) / leads.sem(), len(leads) - 1)
    return lead, lead - margin, lead + margin, p_value


def all_standings(runs: pd.DataFrame, legend: Legend) -> dict[str, Standings]:
    """By strict F1, by rows, and by the bits on each real data set. The tables print the keys."""
    runs = runs[runs["is_ranked"]]
    planted = runs[runs["experiment"] != "held_out"]
    standings = {
        metric: rank(planted, metric)
        for metric in ("f1", "row_f1")
        if planted[metric].notna().any()
    }
    for case in legend["cases"].get("held_out", []):
        own = runs[(runs["experiment"] == "held_out") & (runs["value"] == case["value"])]
        if own["held_out_bits"].notna().any():
            standings[f"held_out/{case['value']}"] = rank(own, "held_out_bits", case)
    return standings


def means_over(runs: pd.DataFrame, standings: Standings, metrics: list[str]) -> pd.DataFrame:
    """By ranked miner: other metrics of the runs that count, weighted alike."""
    counted = runs.merge(standings.problems)
    counted = counted[counted["miner"].map(standings.table["rank"]).notna()]
    return counted.groupby(["miner", "experiment"])[metrics].mean().groupby("miner").mean()
