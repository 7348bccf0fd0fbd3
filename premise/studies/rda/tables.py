"""From the stored codes to the study's tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from premise.rda.comparison import Comparison, estimate_saving
from premise.rda.online import Code
from premise.studies.rda.plan import ORIGINAL, PlannedComparison, RdaPlan

_ADDED = ("subquestions", "explanations")


def summarise(plan: RdaPlan, paths: Sequence[str]) -> dict[str, pd.DataFrame]:
    """The tables "savings", "codes" and "curves". `paths` are the outputs of `plan.jobs()`."""
    codes: dict[tuple[str, ...], dict[str, list[Code]]] = defaultdict(lambda: defaultdict(list))
    lengths, curves = [], []
    for job, path in zip(plan.jobs(), paths, strict=True):
        key = {name: job[name] for name in ("corpus", "learner", "capability")}
        with np.load(path) as stored:
            runs = pd.DataFrame({name: list(stored[name]) for name in stored.files})
        for run in runs.to_dict("records"):
            code = Code(**{field.name: run[field.name] for field in fields(Code)})
            codes[tuple(key.values())][run["arm"]].append(code)
            arm = key | {"arm": run["arm"]}
            size = {"seed": run["seed"], "rows": len(code.order), "bits": code.bits}
            lengths.append(arm | size | {"tokens_hidden": run["tokens_hidden"]})
            for block, (end, bits) in enumerate(zip(code.ends, code.curve, strict=True)):
                curves.append(arm | {"block": block, "end": end, "bits": bits})
    comparisons = {trial: _comparison(trial, codes) for trial in plan.trials}
    blocks = pd.DataFrame(curves).groupby([*key, "arm", "block"], sort=False)
    means = blocks.agg(
        end=("end", "median"), bits_per_label=("bits", "mean"), standard_error=("bits", "sem")
    )
    return {
        "savings": pd.DataFrame(_savings(comparisons)).round(2),
        "codes": pd.DataFrame(lengths).round(2),
        "curves": means.droplevel("block").astype({"end": int}).round(5).reset_index(),
    }


def _comparison(
    trial: PlannedComparison, codes: Mapping[tuple[str, ...], Mapping[str, Any]]
) -> Comparison:
    run = trial.corpus, trial.learner
    arms = {**codes[*run, ORIGINAL], **codes[*run, trial.capability]}
    seeds = tuple(range(len(arms[ORIGINAL])))
    adds = trial.question in _ADDED
    return Comparison(capability=trial.capability, adds=adds, seeds=seeds, codes=arms)


def _savings(comparisons: Mapping[PlannedComparison, Comparison]) -> Iterator[dict[str, Any]]:
    for trial, comparison in comparisons.items():
        items = comparison.codes[ORIGINAL][0].items
        baselines = [arm for arm in ("control", ORIGINAL) if arm in comparison.codes]
        for against in baselines:
            row = _row(trial, against, comparison.differences(against), items)
            yield row | {"verdict": comparison.verdict}
        gender, _, how = trial.capability.partition("_")
        male = comparisons.get(replace(trial, capability=f"male_{how}"))
        if gender == "female" and male:
            for against in baselines:
                excess = male.differences(against) - comparison.differences(against)
                yield _row(replace(trial, capability=f"excess_{how}"), against, excess, items)


def _row(trial: PlannedComparison, against: str, differences: Any, items: Any) -> dict[str, Any]:
    saving = asdict(estimate_saving(differences, items))
    low, high = saving.pop("interval")
    n_seeds, n_rows = differences.shape
    size = {"against": against, "rows": n_rows, "seeds": n_seeds}
    return asdict(trial) | size | saving | {"low": low, "high": high}
