"""Sagadeeva and Boehm's SliceLine, by the package sliceline, among "token is present" slices."""

from typing import Any

import numpy as np
from sliceline import Slicefinder

from premise.bench import Task
from premise.bench.algorithms.features import conjunctions, dense_table
from premise.bench.contract import Found, toy_task

LABEL = "SliceLine"
OPTIONS = {"max_tokens": 100, "k": 100, "alpha": 0.99, "max_l": 2, "min_sup": 10}


class PresentTokens(Slicefinder):
    """Otherwise the best slice, with any rare token absent, fills the whole top."""

    def _create_and_score_basic_slices(self, *arguments: Any) -> tuple[Any, Any]:
        slices, statistics = super()._create_and_score_basic_slices(*arguments)
        present = slices.indices % 2 == 1  # each token has a column for 0, then one for 1
        return slices[present], statistics[present]


def mine(task: Task) -> Found:
    dataset, options = task.dataset, dict(task.options)
    table = dense_table(dataset, options.pop("max_tokens"))
    if table.empty:
        return []
    finder = PresentTokens(verbose=False, **options)
    finder.fit(table.to_numpy(), dataset.errors.astype(float))
    rules = [list(table.columns[np.flatnonzero(tests == 1)]) for tests in finder.top_slices_]
    return conjunctions(dataset, rules)


def warm_up() -> None:
    mine(toy_task(**OPTIONS))
