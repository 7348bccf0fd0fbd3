"""Counting contiguous sequences, one length at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.shortcuts.index import BOUNDARY, SequenceIndex


def count_sequences(
    index: SequenceIndex, max_length: int, min_count: int
) -> Iterator[tuple[NDArray[np.int64], csr_array]]:
    """Every sequence that at least `min_count` rows hold. A position is a word or its tag.

    Yields each length's symbols (sequences x length) and cover (sequences x rows, boolean). No
    sequence is in more rows than its prefix, so only those that were kept are extended.
    """
    n_symbols, n_layers = len(index.symbols), len(index.layers)
    symbols = np.empty((1, 0), np.int64)
    starts = np.flatnonzero(index.layers[0] != BOUNDARY)
    prefixes = np.zeros(len(starts), np.int64)
    for offset in range(max_length):
        goes_on = index.layers[0, starts + offset] != BOUNDARY
        starts, prefixes = starts[goes_on], prefixes[goes_on]
        if not len(starts):
            return
        keys = prefixes * n_symbols + index.layers[:, starts + offset]
        keys, sequences = np.unique(keys.ravel(), return_inverse=True)
        starts = np.tile(starts, n_layers)
        cover = csr_array(
            (np.ones(len(starts), bool), (sequences, index.row_at[starts])),
            shape=(len(keys), index.n_rows),
        )
        kept = np.diff(cover.indptr) >= min_count
        symbols = np.column_stack([symbols[keys[kept] // n_symbols], keys[kept] % n_symbols])
        yield symbols, cover[kept]
        survives = kept[sequences]
        starts, prefixes = starts[survives], (np.cumsum(kept) - 1)[sequences[survives]]
