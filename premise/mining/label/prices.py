"""What it costs to name a pattern under the label objective. docs/method.md gives the reasons."""

from math import log2

import numpy as np

from premise.mining.index import Columns
from premise.mining.label.screening import Prices
from premise.mining.paper import kernels

ENTRY_BITS = 3.0
"""Paid once by any set of patterns but the empty one. It keeps noise from yielding a pattern."""

_FIRST_CLAUSE_BITS = 1.0
_FURTHER_CLAUSE_BITS = 4.0
_LEAST_BITS = 9.0
_LEAST_FURTHER_BITS = 6.0
_MEMBER_BITS = 1.5


def price_list(columns: Columns) -> Prices:
    """A pattern of k clauses is named by pointing at k tokens of any one row that it covers.

    That takes log2 of all such choices over the pattern's own, so frequent patterns come cheap.
    """
    sizes = np.count_nonzero(columns.tokens >= 0, axis=1)
    lengths = np.diff(columns.row_starts)
    further_clauses = np.arange(-1.0, lengths.max() + 1)
    n_entries = lengths.sum()
    if (sizes > 1).any():
        tokens_before = np.concatenate([[0], np.cumsum(sizes[columns.in_row] == 1)])
        lengths = np.diff(tokens_before[columns.row_starts])
    columns_per_token = max(n_entries, 1) / max(lengths.sum(), 1)

    log_factorial = kernels.log_factorials(len(further_clauses))
    choices = np.full(len(further_clauses), -np.inf)
    rows_of_length = np.bincount(lengths)
    for length in np.flatnonzero(rows_of_length):
        ways = log_factorial[length] - log_factorial[: length + 1] - log_factorial[length::-1]
        ways += log2(rows_of_length[length])
        choices[: length + 1] = np.logaddexp2(choices[: length + 1], ways)
    choices[0] = 0
    return Prices(
        by_length=np.maximum.accumulate(choices)
        + _FIRST_CLAUSE_BITS
        + _FURTHER_CLAUSE_BITS * further_clauses,
        least=_LEAST_BITS + _LEAST_FURTHER_BITS * further_clauses,
        by_column=np.where(sizes > 1, log2(columns_per_token) + _MEMBER_BITS * (sizes - 1), 0.0),
    )
