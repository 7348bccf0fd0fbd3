"""The pages: the leaderboard, and our results beside the paper's Tables 2 and 3."""

from collections.abc import Mapping
from itertools import groupby
from math import nan

import pandas as pd

from premise.bench.isolation import FAILURES
from premise.report.markdown import bullets, document, escape, number, table
from premise.report.wording import count
from premise.studies.benchmark.experiments import EXPERIMENTS
from premise.studies.benchmark.plan import Case, Legend
from premise.studies.benchmark.published import VERDICTS
from premise.studies.benchmark.tables import RANKED, case_label, caveats, corpus_label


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
    sweeps = [name for name in RANKED if name in legend["cases"] and name != "natural"]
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


def lists_page(frame: pd.DataFrame, labels: Mapping[str, str], vectors: str) -> str:
    rows = [
        {
            "Data set": labels[run.dataset],
            "Objective": "label, with covariates" if run.run == "covariates" else run.run,
            "Patterns": run.patterns,
            "To errors": run.error_patterns,
            "Bits saved": number(run.saved_bits, ",.0f"),
            "Patterns (authors' list)": number(run.published_patterns, ",.0f"),
            "Bits saved (authors' list)": number(run.published_saved_bits, ",.0f"),
        }
        for run in frame.itertuples()
    ]
    note = "The paper objective saves bits on the text, the label objective on the flags alone."
    return document("# Patterns", _vectors_note(vectors), note, table(rows))


def table_2_page(frame: pd.DataFrame, runs: pd.DataFrame, legend: Legend, vectors: str) -> str:
    blocks = ["# Table 2: how many patterns, and how long", _vectors_note(vectors)]
    for case in legend["cases"]["whole"]:
        own = frame[frame["dataset"] == case["value"]]
        rows = [
            {
                "Miner": legend["miners"][run.miner],
                "Patterns": number(run.patterns, ",.0f") if run.outcome == "done" else run.outcome,
                "Patterns (paper)": number(run.published_patterns, ",.0f"),
                "To errors": number(run.error_patterns, ",.0f"),
                "To errors (paper)": number(run.published_error_patterns, ",.0f"),
                "Mean length": number(run.mean_length, ".2f"),
                "Mean length (paper)": number(run.published_mean_length, ".2f"),
                "Seconds": number(run.seconds, ",.2f"),
            }
            for run in own.itertuples()
        ]
        shape = f"{number(own['rows'].max(), ',.0f')} rows, {number(own['tokens'].max(), ',.0f')}"
        blocks += [f"## {escape(case_label(case))}", f"{shape} tokens.", table(rows)]
    return document(*blocks, bullets(caveats(runs, legend, ["whole"])))


def table_3_page(frame: pd.DataFrame, legend: Legend, vectors: str) -> str:
    blocks = [
        "# Table 3: the published patterns",
        "Patterns and examples are those that the paper prints. Only patterns that lean to errors "
        'count. "Inside a longer one" has all the words and more; "other clause words" meets '
        "every clause, but lacks some of a clause's alternatives.",
        _vectors_note(vectors),
    ]
    for case in legend["cases"]["whole"]:
        own = frame[frame["dataset"] == case["value"]]
        if own.empty:
            continue
        details = []
        for (published, example), group in own.groupby(["published", "example"], sort=False):
            details.append(
                {"Published": published, "Example": example}
                | {
                    legend["miners"][run.miner]: _verdict_cell(run.verdict, run.found)
                    for run in group[group["miner"].isin(["premise", "premise_label"])].itertuples()
                }
            )
        counts = [
            {"Miner": legend["miners"][miner]}
            | {
                verdict: (verdicts == verdict).sum() if verdicts.iloc[0] in VERDICTS else "-"
                for verdict in VERDICTS
            }
            | {"Run": "done" if verdicts.iloc[0] in VERDICTS else verdicts.iloc[0]}
            for miner, verdicts in own.groupby("miner", sort=False)["verdict"]
        ]
        blocks += [f"## {escape(case_label(case))}", table(details), table(counts)]
    return document(*blocks)


def _verdict_cell(verdict: str, found: str) -> str:
    return f"{verdict}: {found}" if found and verdict != "exact" else verdict


def _vectors_note(vectors: str) -> str:
    ours = f"Word vectors: {escape(vectors)}." if vectors else "No word vectors, so no clauses."
    return f"{ours} The paper used FastText's cc.en.300."
