"""Counting contiguous sequences, one length at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.shortcuts.corpus import BOUNDARY, Corpus


class Level(NamedTuple):
    """The sequences of one length."""

    items: NDArray[np.int64]
    """Sequences x length, as indices into the corpus's items."""
    cover: csr_array
    """Sequences x rows: true where the row holds the sequence, however often."""


def count_sequences(corpus: Corpus, max_length: int, min_count: int) -> Iterator[Level]:
    """Every sequence that at least `min_count` rows hold. A position is a word or its tag.

    No sequence is in more rows than its prefix, so only the occurrences of sequences that were
    kept are extended.
    """
    n_items, n_layers = len(corpus.items), len(corpus.layers)
    items = np.empty((1, 0), np.int64)
    starts = np.flatnonzero(corpus.layers[0] != BOUNDARY)
    prefixes = np.zeros(len(starts), np.int64)
    for offset in range(max_length):
        goes_on = corpus.layers[0, starts + offset] != BOUNDARY
        starts, prefixes = starts[goes_on], prefixes[goes_on]
        if not len(starts):
            return
        keys = prefixes * n_items + corpus.layers[:, starts + offset]
        keys, sequences = np.unique(keys.ravel(), return_inverse=True)
        starts = np.tile(starts, n_layers)
        cover = csr_array(
            (np.ones(len(starts), bool), (sequences, corpus.row_at[starts])),
            shape=(len(keys), corpus.n_rows),
        )
        kept = np.diff(cover.indptr) >= min_count
        items = np.column_stack([items[keys[kept] // n_items], keys[kept] % n_items])
        yield Level(items, cover[kept])
        survives = kept[sequences]
        starts, prefixes = starts[survives], (np.cumsum(kept) - 1)[sequences[survives]]
