"""The study's tables as one document. It quotes patterns and no rows."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from premise.bench.registry import find_miners
from premise.io.atomic import write_text
from premise.io.tables import write_table
from premise.report.document import Document, Section
from premise.report.markdown import to_markdown
from premise.report.study import numbers, quoted, table_of, words
from premise.stats.counts import wilson_interval
from premise.studies.evals.planted import ERROR_RATES
from premise.studies.evals.shares import K_MEANS, REFERENCE
from premise.studies.evals.weaknesses import COVERED

_RESAMPLES = 1000
_SIZE = words("mined rows")
_LOW, _HIGH = (numbers(end, ".3f", "Of the 95% interval.") for end in ("low", "high"))


def write_report(runs: Mapping[str, Sequence[str]], folder: Path) -> None:
    """`runs` has, by experiment, the tables of its jobs."""
    writers = {
        "shares": _shares,
        "shuffled": _shuffled,
        "planted": _planted,
        "weaknesses": _weaknesses,
        "patterns": _patterns,
    }
    sections = []
    for experiment, paths in runs.items():
        options = {"dtype": {"size": str}, "keep_default_na": False, "na_values": [""]}
        table = pd.concat([pd.read_csv(path, **options) for path in paths], ignore_index=True)
        write_table(table.round(5), folder / f"{experiment}.csv")
        sections += writers[experiment](table)
    opening = (
        "Question: How much of a real model's errors do a few readable patterns predict, and how "
        "often does the command explain find what is not there?"
    )
    document = Document("Explaining errors on real evals", [opening], sections)
    write_text(folder / "README.md", to_markdown(document))


def share_table(runs: pd.DataFrame) -> pd.DataFrame:
    """Bits are averaged over splits before dividing. The interval resamples each eval's splits."""
    random, rows = np.random.default_rng(0), []
    for size, of_size in runs.groupby("size", sort=False):
        bits = of_size.pivot(index=["eval", "seed"], columns="miner", values="bits")
        for miner in of_size["miner"].unique():
            if miner == REFERENCE:
                continue
            shares, drawn = {}, []
            for name in of_size["eval"].unique():
                ours, reference = bits.loc[name, [miner, REFERENCE]].to_numpy().T
                shares[name] = ours.mean() / reference.mean()
                draws = random.integers(len(ours), size=(_RESAMPLES, len(ours)))
                drawn.append(ours[draws].mean(axis=1) / reference[draws].mean(axis=1))
            low, high = np.quantile(np.mean(drawn, axis=0), [0.025, 0.975])
            most = of_size.loc[of_size["miner"] == miner, "patterns"].max()
            summary = {"mean": np.mean([*shares.values()]), "low": low, "high": high, "most": most}
            rows.append({"size": size, "miner": miner, **shares, **summary})
    return pd.DataFrame(rows)


def _shares(runs: pd.DataFrame) -> list[Section]:
    labels = {name: miner.label for name, miner in find_miners().items()}
    table = table_of(
        share_table(runs),
        size=_SIZE,
        miner=words("miner", names=labels | {K_MEANS: "k-means on mean word vectors"}),
        **{name: numbers(name, ".2f") for name in (*runs["eval"].unique(), "mean")},
        low=_LOW,
        high=_HIGH,
        most=numbers("most patterns"),
    )
    splits = runs.groupby("size", sort=False)["seed"].nunique()
    note = (
        "The held-out bits that a regression on the patterns saves, over those of a ridge "
        "regression on all words and eight counts. Splits: "
        f"{', '.join(f'{n} at {size}' for size, n in splits.items())}."
    )
    return [Section("Share of what can be predicted", [table], note)]


def _shuffled(runs: pd.DataFrame) -> list[Section]:
    both = pd.concat([runs, runs.assign(size="any")])
    alarms = (both["patterns"] > 0).groupby(both["size"], sort=False)
    counts = alarms.agg(runs="size", alarms="sum", rate="mean").reset_index()
    counts[["low", "high"]] = list(map(wilson_interval, counts["alarms"], counts["runs"]))
    shown = {"runs": numbers("runs"), "alarms": numbers("with a pattern")}
    table = table_of(counts, size=_SIZE, **shown, rate=numbers("rate", ".3f"), low=_LOW, high=_HIGH)
    return [
        Section("Shuffled flags", [table], "Every kind of condition is on. Any pattern is false.")
    ]


def _planted(runs: pd.DataFrame) -> list[Section]:
    by_cause = runs.groupby(["kind", "eval", "cause"], sort=False, as_index=False)
    causes = by_cause.agg(rows=("rows", "mean"), f1=("f1", "mean"), pattern=("pattern", "first"))
    kinds = causes.groupby("kind", sort=False)["f1"].agg(n="size", f1="mean", least="min")
    kinds.loc["mean of the kinds"] = len(causes), kinds["f1"].mean(), kinds["least"].min()
    f1 = numbers("F1", ".2f", "Of the best error pattern's rows against the cause's.")
    kind, least = words("kind"), numbers("lowest", ".2f")
    summary = table_of(kinds.reset_index(), kind=kind, n=numbers("causes"), f1=f1, least=least)
    details = table_of(
        causes.sort_values("kind", kind="stable"),
        kind=kind,
        eval=words("texts"),
        cause=quoted("cause"),
        rows=numbers("its rows"),
        f1=f1,
        pattern=quoted("best pattern"),
    )
    note = "The error rate is {:.0%}, and {:.0%} where the cause holds. ".format(*ERROR_RATES)
    note += "A topic is a subject as the eval's makers labelled it."
    return [Section("Planted causes", [summary, details], note)]


def _weaknesses(runs: pd.DataFrame) -> list[Section]:
    shown = {str(name): numbers(str(name), ".3f") for name in (*COVERED, "mean")}
    table = table_of(runs, method=words("method"), **shown, low=_LOW, high=_HIGH)
    note = (
        "Llama 3.1 8B's accuracy on so many of the 1,000 test problems as fall under a weakness; "
        "lower is better. The first three rows are from the curves published with EvalTree "
        "(Zeng et al.). Ranking by predict is not their protocol."
    )
    return [Section("Weaknesses on MATH's published split", [table], note)]


def _patterns(runs: pd.DataFrame) -> list[Section]:
    shown = {
        "pattern": quoted("pattern"),
        "direction": words("leans to"),
        "rows": numbers("rows"),
        "error_rate": numbers("error rate", ".0%"),
        "bits": numbers("bits saved", meaning="Each cut of a trend has the whole trend's."),
    }
    return [
        Section(
            f"The first patterns on {name}",
            [table_of(top, **shown)],
            f"Of {top['of'].max():.0f}. All rows have {top['overall'].max():.0%} errors.",
        )
        for name, top in runs.groupby("eval", sort=False)
    ]
