"""L1-penalised logistic regression on words and pairs: each large weight gives a pattern."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from premise.bench import Task
from premise.bench.algorithms.features import words_and_pairs
from premise.bench.contract import Found, conjunction

LABEL = "Lasso"
OPTIONS = {"inverse_penalty": 0.3, "min_weight": 0.0, "min_rows": 5}


def mine(task: Task) -> Found:
    dataset, options = task.dataset, task.options
    columns, ids = words_and_pairs(dataset, options["min_rows"])
    if not ids or dataset.n_errors in (0, len(dataset)):
        return []
    model = LogisticRegression(
        C=options["inverse_penalty"],
        l1_ratio=1,
        solver="liblinear",
        intercept_scaling=10,  # liblinear penalises the intercept too
        random_state=task.seed,
    )
    weights = np.abs(model.fit(columns.astype(float), dataset.errors).coef_[0])
    kept = np.flatnonzero(weights > options["min_weight"])
    importance = weights[kept] * np.sqrt(columns[:, kept].sum(axis=0))
    return [conjunction(dataset, ids[at]) for at in kept[np.argsort(-importance, kind="stable")]]
