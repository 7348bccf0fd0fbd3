"""The columns that rival miners are given: words and pairs, or a dense table of words."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, hstack
from scipy.special import xlogy

from premise.core.dataset import Dataset

_COMMON_TOKENS = 30


def g_statistic(errors: ArrayLike, rows: ArrayLike, all_errors: int, all_rows: int) -> NDArray:
    """The likelihood ratio test's G for `rows` with `errors`, against the other rows."""

    def log_likelihood(hits: ArrayLike, trials: ArrayLike) -> NDArray:
        misses = np.subtract(trials, hits)
        return xlogy(hits, hits) + xlogy(misses, misses) - xlogy(trials, trials)

    others = log_likelihood(np.subtract(all_errors, errors), np.subtract(all_rows, rows))
    return 2 * (log_likelihood(errors, rows) + others - log_likelihood(all_errors, all_rows))


def words_and_pairs(dataset: Dataset, min_rows: int) -> tuple[csc_array, list[tuple[int, ...]]]:
    """A column for each word and each pair in at least `min_rows` rows, and its token ids."""
    frequent = np.flatnonzero(dataset.matrix.sum(axis=0) >= min_rows)
    words = dataset.matrix[:, frequent].sorted_indices()
    sizes = np.diff(words.indptr)
    keys, rows = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
    for size in np.unique(sizes[sizes > 1]):
        alike = np.flatnonzero(sizes == size).astype(np.int32)
        tokens = words[alike].indices.reshape(-1, size).astype(np.int64)
        first, second = np.triu_indices(size, 1)
        keys.append((tokens[:, first] * len(frequent) + tokens[:, second]).ravel())
        rows.append(np.repeat(alike, len(first)))
    pairs, column, counts = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    cells = np.ones(len(column), bool), (np.concatenate(rows), column.astype(np.int32))
    kept = np.flatnonzero(counts >= min_rows)
    matrix = hstack([words, csc_array(cells, shape=(len(dataset), len(pairs)))[:, kept]], "csc")
    ids = frequent[np.column_stack(np.divmod(pairs[kept], max(len(frequent), 1)))]
    return matrix, [*((token,) for token in frequent.tolist()), *map(tuple, ids.tolist())]


def dense_table(dataset: Dataset, max_tokens: int) -> pd.DataFrame:
    """A 0/1 column, named t<id>, for each of the tokens that say most about the flags alone.

    Learners for tables cannot take thousands of columns. The commonest tokens come on top, since
    they may matter only beside others. There are none if no token says anything.
    """
    errors, rows = dataset.matrix[dataset.errors].sum(axis=0), dataset.matrix.sum(axis=0)
    strength = g_statistic(errors, rows, dataset.n_errors, len(dataset))
    best = np.argsort(-strength, kind="stable")[:max_tokens]
    best = best[strength[best] > 1e-6]
    if len(best):
        best = pd.unique(np.append(best, np.argsort(-rows, kind="stable")[:_COMMON_TOKENS]))
        best = best[(rows[best] > 0) & (rows[best] < len(dataset))]
    columns = [f"t{token}" for token in best]
    return pd.DataFrame(dataset.matrix[:, best].toarray().astype(np.int8), columns=columns)


def conjunctions(dataset: Dataset, rules: list[list[str]]) -> list[list[list[str]]]:
    """From the columns of `dense_table` that each rule wants present. Empty rules are dropped."""
    return [[[dataset.vocabulary[int(name[1:])]] for name in sorted(set(r))] for r in rules if r]
