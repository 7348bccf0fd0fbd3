"""The data as both searches read it: every token and every clause is one column."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from premise._jit import kernel, prefetch
from premise.core.dataset import Dataset
from premise.core.pattern import Clauses

Clause = tuple[int, ...]
"""Token ids in rising order."""


class Columns(NamedTuple):
    """Columns are numbered from the most frequent to the rarest."""

    tokens: NDArray[np.int32]
    """Each column's tokens, padded with -1."""
    starts: NDArray[np.int64]
    rows: NDArray[np.uint32]
    """Column c holds in rows[starts[c]:starts[c + 1]]."""
    row_starts: NDArray[np.int64]
    in_row: NDArray[np.uint32]
    """Row r holds the columns in_row[row_starts[r]:row_starts[r + 1]]."""
    bitsets: NDArray[np.uint8]
    """The first columns again, a bit a row: those where that takes little more room than a list."""
    errors: NDArray[np.bool_]
    token_support: NDArray[np.int64]

    def clause(self, column: int) -> Clause:
        return tuple(token for token in self.tokens[column].tolist() if token >= 0)

    def words(self, columns: Iterable[int], vocabulary: Sequence[str]) -> Clauses:
        """For reading: the most frequent clause first, and in each its most frequent token."""
        return tuple(
            tuple(
                vocabulary[token]
                for token in sorted(self.clause(column), key=lambda t: -self.token_support[t])
            )
            for column in sorted(columns)
        )


@kernel
def fetch_ahead(
    row_starts: NDArray[np.int64], in_row: NDArray[np.uint32], rows: NDArray[np.uint32], at: int
) -> None:
    """A column's rows lie far apart, so a pass over them would mostly wait for memory."""
    last = len(rows) - 1
    prefetch(row_starts, rows[min(at + 16, last)])
    start = row_starts[rows[min(at + 8, last)]]
    prefetch(in_row, start)
    prefetch(in_row, start + 15)


def build_columns(dataset: Dataset, clauses: Sequence[Clause], min_support: int) -> Columns:
    """Columns for all tokens and for `clauses`, less those in fewer than `min_support` rows."""
    n_tokens = len(dataset.vocabulary)
    tokens = np.full((n_tokens + len(clauses), max(map(len, clauses), default=1)), -1, np.int32)
    tokens[:n_tokens, 0] = np.arange(n_tokens)
    for column, clause in enumerate(clauses, n_tokens):
        tokens[column, : len(clause)] = clause
    by_column = dataset.matrix.tocsc()
    if clauses:
        exactly_one = count_members(dataset, tokens[n_tokens:]) == 1
        by_column = sparse.hstack([by_column, exactly_one.tocsc()], format="csc")

    support = np.diff(by_column.indptr)
    kept = np.flatnonzero(support >= min_support)
    kept = kept[np.argsort(-support[kept], kind="stable")].astype(np.int32)
    by_column = by_column[:, kept]
    by_row = by_column.tocsr()

    starts = by_column.indptr.astype(np.int64)
    n_frequent = np.count_nonzero(support[kept] * 128 >= len(dataset))
    bitsets = np.empty((n_frequent, (len(dataset) + 7) // 8), np.uint8)
    for column in range(n_frequent):
        holds = np.zeros(len(dataset), bool)
        holds[by_column.indices[starts[column] : starts[column + 1]]] = True
        bitsets[column] = np.packbits(holds, bitorder="little")
    return Columns(
        tokens=tokens[kept],
        starts=starts,
        rows=unsigned(by_column.indices),
        row_starts=by_row.indptr.astype(np.int64),
        in_row=unsigned(by_row.indices),
        bitsets=bitsets,
        errors=np.array(dataset.errors, bool),
        token_support=support[:n_tokens].astype(np.int64),
    )


def count_members(dataset: Dataset, members: NDArray[np.integer]) -> sparse.csr_array:
    """Rows x clauses: how many of the clause's tokens the row has. `members` may hold -1."""
    clause, place = np.nonzero(members >= 0)
    membership = sparse.csr_array(
        (np.ones(len(clause), np.int8), (members[clause, place], clause)),
        shape=(len(dataset.vocabulary), len(members)),
    )
    return dataset.matrix @ membership


def unsigned(indices: NDArray[np.integer]) -> NDArray[np.uint32]:
    """numba checks a signed index for counting from the end, which slows inner loops."""
    return indices.astype(np.int32, copy=False).view(np.uint32)
