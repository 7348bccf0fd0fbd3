"""The costly part of the study: one experiment on one eval."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

import premise
from premise.core.conditions import Unavailable
from premise.core.dataset import Dataset
from premise.errors import InputError
from premise.models.sentences import load_models
from premise.studies.evals.corpora import read_eval, sample
from premise.studies.evals.plan import NOT_ENGLISH
from premise.studies.evals.planted import recover_causes
from premise.studies.evals.shares import held_out_bits
from premise.studies.evals.weaknesses import accuracies

_PATTERN_COLUMNS = ["rank", "of", "pattern", "direction", "rows", "error_rate", "overall", "bits"]


def run(
    experiment: str, name: str, files: Sequence[str], config: Mapping[str, Any]
) -> pd.DataFrame:
    try:
        load_models(multilingual=name in NOT_ENGLISH)
    except Unavailable as reason:  # `explain` would go on without classes and topics
        raise InputError(str(reason)) from reason
    dataset = read_eval(name, files)
    rows = {  # generators, so only the chosen one does any work
        "shares": held_out_bits(dataset, config),
        "shuffled": _shuffled(dataset, config),
        "planted": recover_causes(name, dataset, config),
        "weaknesses": accuracies(dataset, files, config["seed"]),
        "patterns": _top_patterns(dataset, config),
    }[experiment]
    columns = _PATTERN_COLUMNS if experiment == "patterns" else None  # there may be no row
    table = pd.DataFrame(list(tqdm(rows, unit="row")), columns=columns)
    table.insert(0, "eval", name)
    return table


def _shuffled(dataset: Dataset, config: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Each run has rows and flags of its own."""
    seeds = iter(range(config["seed"], 2**32))
    for size, n_runs in config["shuffles"].items():
        for _, seed in zip(range(n_runs), seeds, strict=False):
            rows = sample(dataset, None if size == "all" else int(size), seed)
            errors = np.random.default_rng([seed, 1]).permutation(rows.errors)
            found = premise.explain(rows.with_errors(errors), leads=False, threads=1).patterns
            run = {"size": str(size), "seed": seed, "patterns": len(found)}
            yield run | {"first": str(found[0]) if found else ""}


def _top_patterns(dataset: Dataset, config: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    patterns = premise.explain(dataset, leads=False, threads=1).patterns
    for rank, each in enumerate(patterns[: config["top"]], 1):
        counts = each.n_rows, each.error_rate, dataset.errors.mean(), each.gain_bits
        yield rank, len(patterns), str(each), each.direction, *counts
