"""Subgroup discovery by pysubgroup: the top conjunctions by weighted relative accuracy."""

import numpy as np
import pandas as pd
import pysubgroup as ps
from numpy.typing import NDArray
from scipy.sparse import triu

from premise import Dataset, InputError
from premise.bench import Task
from premise.bench.contract import Found, conjunction, toy_task

LABEL = "Subgroup discovery"
OPTIONS = {"top_k": 100, "depth": 5}


def mine(task: Task) -> Found:
    dataset, top_k, depth = task.dataset, task.options["top_k"], task.options["depth"]
    if top_k < 1 or depth < 1:
        raise InputError(f"subgroup needs top_k and depth of 1 or more, not {top_k} and {depth}")
    tokens, floor = promising_tokens(dataset, top_k, depth)
    columns = list(map(str, tokens))
    table = pd.DataFrame(dataset.matrix[:, tokens].toarray(order="F"), columns=columns, copy=False)
    search = ps.SubgroupDiscoveryTask(
        pd.concat([table, pd.Series(dataset.errors, name="error")], axis=1),
        ps.BinaryTarget("error", True),
        [ps.EqualitySelector(column, True) for column in columns],  # no "token is absent"
        ps.WRAccQF(),
        result_set_size=top_k,
        depth=depth,
        min_quality=floor,
    )
    # Depth first, as in the paper. Apriori would hold every candidate's rows at once.
    with np.errstate(invalid="ignore"):  # its bound is 0/0 for a subgroup without errors
        results = ps.DFS().execute(search).results
    return [
        conjunction(dataset, (int(selector.attribute_name) for selector in subgroup.selectors))
        for _, subgroup, _ in results
    ]


def promising_tokens(dataset: Dataset, top_k: int, depth: int) -> tuple[NDArray[np.intp], float]:
    """The tokens that could be in the top, rarest first, and a quality that all the top exceeds.

    No extension of a subgroup beats one that keeps its errors and sheds its correct rows. So the
    k-th best of the tokens and pairs rules out most tokens, and the result is the same.
    """
    n, n_errors = len(dataset), dataset.n_errors

    def quality(errors: NDArray[np.integer], rows: NDArray[np.integer]) -> NDArray[np.int64]:
        return errors.astype(np.int64) * n - rows.astype(np.int64) * n_errors  # WRAcc times n^2

    def kth_best(qualities: NDArray[np.int64]) -> int:
        return max(1, np.sort(qualities)[-top_k]) if len(qualities) >= top_k else 1

    matrix = dataset.matrix.astype(np.int32)
    errors = matrix[dataset.errors].sum(axis=0)
    alone = quality(errors, matrix.sum(axis=0))
    least = kth_best(alone)
    paired = np.zeros(len(alone), bool)
    if depth > 1:
        tokens = np.flatnonzero(quality(errors, errors) >= least)
        columns = matrix[:, tokens]
        wrong = columns[dataset.errors]
        pairs = triu(wrong.T @ wrong, k=1)
        if pairs.nnz:
            rows = (columns.T @ columns)[pairs.row, pairs.col]
            least = kth_best(np.append(alone, quality(pairs.data, rows)))
            open_pairs = quality(pairs.data, pairs.data) >= least
            paired[tokens[np.append(pairs.row[open_pairs], pairs.col[open_pairs])]] = True
    tokens = np.flatnonzero(paired | (alone >= least))
    return tokens[np.argsort(errors[tokens], kind="stable")], (least - 0.5) / n**2


def warm_up() -> None:
    mine(toy_task(**OPTIONS))
