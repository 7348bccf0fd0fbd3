"""Closed itemsets, each visited once by prefix-preserving extension (Uno and others' LCM).

An itemset is closed if every further token would cost it a row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise._jit import allocating_kernel

Ints = NDArray[np.int32]


class Itemsets(NamedTuple):
    support: Ints
    flagged: Ints
    """How many of each itemset's rows are flagged."""
    starts: NDArray[np.int64]
    tokens: Ints

    def tokens_of(self, itemset: int | np.integer) -> Ints:
        return self.tokens[self.starts[itemset] : self.starts[itemset + 1]]


def closed_itemsets(
    matrix: csr_array, flags: NDArray[np.bool_], min_support: int, limit: float = np.inf
) -> Itemsets | None:
    """Those in at least `min_support` rows but not in all, or None if they exceed `limit`.

    Only itemsets that also miss `min_support` rows count towards the limit.
    """
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    # With rare tokens first, each extension has few rows to scan.
    order = np.argsort(counts, kind="stable").astype(np.int32)
    order = order[counts[order] >= min_support]
    rows = matrix[:, order]
    complete, support, flagged, lengths, tokens = _enumerate(
        rows.indptr.astype(np.int64),
        rows.indices.astype(np.int32),
        np.array(flags),
        len(order),
        min_support,
        float(limit),
    )
    if not complete:
        return None
    return Itemsets(support, flagged, np.append(0, np.cumsum(lengths)), order[tokens])


@allocating_kernel
def _enumerate(
    starts: NDArray[np.int64],
    tokens: Ints,
    flags: NDArray[np.bool_],
    n_tokens: int,
    min_support: int,
    limit: float,
) -> tuple[bool, Ints, Ints, Ints, Ints]:
    n_rows = len(flags)
    supports = []
    flagged = []
    lengths = []
    members = []
    counts = np.zeros(n_tokens, np.int32)
    seen = np.empty(n_tokens + 1, np.int32)
    closure = np.empty(n_tokens, np.int32)
    cursor = np.full(n_tokens, -1, np.int64)
    testable = 0
    # A step is the token added, how many lower tokens its parent has, and the rows with both.
    stack = [(np.int64(-1), 0, np.arange(n_rows).astype(np.int32))]
    while stack and testable <= limit:
        added, inherited, rows = stack.pop()
        n_seen = n_flagged = 0
        for row in rows:
            n_flagged += flags[row]
            for at in range(starts[row], starts[row + 1]):
                token = tokens[at]
                seen[n_seen] = token  # kept only if new; a branch here would be mispredicted
                n_seen += counts[token] == 0
                counts[token] += 1

        size = room = 0
        for token in seen[:n_seen]:
            if counts[token] == len(rows):
                closure[size] = token
                size += 1
            elif token > added and counts[token] >= min_support:
                room += counts[token]

        # A closure that gains a lower token is reached from that token instead.
        if _count_below(closure[:size], added) == inherited:
            if len(rows) < n_rows:
                testable += len(rows) <= n_rows - min_support
                supports.append(np.int32(len(rows)))
                flagged.append(np.int32(n_flagged))
                lengths.append(np.int32(size))
                for token in closure[:size]:
                    members.append(token)
            if room:
                pool, used = np.empty(room, np.int32), 0
                for token in seen[:n_seen]:
                    if token > added and min_support <= counts[token] < len(rows):
                        below = _count_below(closure[:size], token)
                        stack.append((np.int64(token), below, pool[used : used + counts[token]]))
                        cursor[token] = used
                        used += counts[token]
                for row in rows:
                    for at in range(starts[row], starts[row + 1]):
                        if cursor[tokens[at]] >= 0:
                            pool[cursor[tokens[at]]] = row
                            cursor[tokens[at]] += 1

        for token in seen[:n_seen]:
            counts[token], cursor[token] = 0, -1
    complete = testable <= limit
    return complete, np.array(supports), np.array(flagged), np.array(lengths), np.array(members)


@allocating_kernel
def _count_below(tokens: Ints, bound: np.integer) -> int:
    below = 0
    for token in tokens:
        below += token < bound
    return below
