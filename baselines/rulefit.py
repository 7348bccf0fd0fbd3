"""Friedman and Popescu's RuleFit, by imodels. A rule gives the tokens that it wants present."""

import re
import warnings
from math import sqrt

from imodels import RuleFitRegressor

from premise.bench import Task
from premise.bench.algorithms.features import conjunctions, dense_table
from premise.bench.contract import Found

LABEL = "RuleFit"
OPTIONS = {
    "max_tokens": 100,
    "penalty": 0.2,
    "min_weight": -1.0,
    "n_estimators": 60,
    "tree_size": 4,
    "memory_par": 0.2,
    "sample_fract": 0.5,
}


def mine(task: Task) -> Found:
    dataset, options = task.dataset, dict(task.options)
    table = dense_table(dataset, options.pop("max_tokens"))
    if table.empty:
        return []
    # The package's search for a penalty takes longer than all else.
    alpha = options.pop("penalty") / sqrt(len(dataset))
    min_weight = options.pop("min_weight")  # from 0, only rules that raise the risk count
    # Trimming would erase every token in under 2.5% of the rows.
    model = RuleFitRegressor(
        alpha=alpha, max_rules=None, lin_trim_quantile=0, random_state=task.seed, **options
    )
    with warnings.catch_warnings(action="ignore"):
        model.fit(table, dataset.errors.astype(float))
    terms = model._get_rules(exclude_zero_coef=True).sort_values("importance", ascending=False)
    rules = [
        [term.rule] if term.type == "linear" else re.findall(r"(t\d+) >", term.rule)
        for term in terms.itertuples()
        if term.coef > min_weight
    ]
    return conjunctions(dataset, rules)
