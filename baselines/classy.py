"""Proença and van Leeuwen's Classy, by rulelist. A rule gives the tokens that it wants present."""

import sys
from contextlib import redirect_stdout
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from rulelist import RuleList
from rulelist.datastructure import data
from rulelist.datastructure.attribute.nominal_attribute import NominalAttribute

from premise.bench import Task
from premise.bench.algorithms.features import conjunctions, dense_table
from premise.bench.contract import Found

LABEL = "Classy"
OPTIONS = {"max_tokens": 100, "max_depth": 5, "beam_width": 10, "alpha_gain": 1.0}


def mine(task: Task) -> Found:
    dataset, options = task.dataset, dict(task.options)
    table = dense_table(dataset, options.pop("max_tokens"))
    if table.empty:
        return []
    model = RuleList("categorical", "prediction", **options)
    # rulelist uses two names that numpy and pandas have dropped, and takes an array for a Series.
    with (
        redirect_stdout(sys.stderr),
        patch.object(np, "NINF", -np.inf, create=True),
        patch.object(pd.DataFrame, "iteritems", pd.DataFrame.items, create=True),
        patch.object(data, "NominalAttribute", nominal_attribute),
    ):
        # As objects, since it would cut numbers into ranges.
        model.fit(table.astype(object), pd.DataFrame({"error": dataset.errors}))
    rules = [
        [test.parent_variable for test in rule.pattern if test.description.endswith("= 1")]
        for rule in model._rulelist.subgroups
    ]
    return conjunctions(dataset, rules)


def nominal_attribute(name: str, values: np.ndarray, *settings: Any) -> NominalAttribute:
    return NominalAttribute(name, pd.Series(values, dtype=int), *settings)
