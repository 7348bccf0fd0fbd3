"""Whether a sequence's lean towards a label is more than chance."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


def fisher_p(hits: Counts, counts: Counts, label_sizes: Counts, n_rows: int) -> NDArray[np.float64]:
    """The chance that `hits` or more of `counts` random rows have a label of that size."""
    from scipy.stats import hypergeom  # slow to import

    # Most sequences share their counts with others, and the tail is costly.
    tables, which = np.unique(np.stack([hits, counts, label_sizes]), axis=1, return_inverse=True)
    return hypergeom.sf(tables[0] - 1, n_rows, tables[2], tables[1])[which.ravel()]


def correct(
    p_values: NDArray[np.float64], family_counts: Counts, label_sizes: Counts
) -> NDArray[np.float64]:
    """Tarone's form of the Bonferroni correction, over every sequence of a family and every label.

    A p-value is multiplied by the number of tests that could have given one as small: a sequence
    in three rows never can. `family_counts` holds the number of rows of each sequence that was
    counted, rule or not, since picking the rules has already looked at the labels.
    """
    distinct, n_sequences = np.unique(family_counts, return_counts=True)
    counts, sizes = np.repeat(distinct, len(label_sizes)), np.tile(label_sizes, len(distinct))
    least = fisher_p(np.minimum(counts, sizes), counts, sizes, int(label_sizes.sum()))
    order = np.argsort(least)
    n_tests = np.cumsum([0, *np.repeat(n_sequences, len(label_sizes))[order]])
    # The slack keeps a test in the count when rounding alone puts its least value above p.
    testable = n_tests[np.searchsorted(least[order], p_values * (1 + 1e-9), side="right")]
    return np.minimum(1.0, p_values * testable)
