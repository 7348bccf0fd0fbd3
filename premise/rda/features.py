"""Sparse features of rows of tokens, for linear models.

The weights were chosen on SST-2's development and test sentences and e-SNLI's development pairs,
which the study does not report on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from premise.rda.calibration import Floats
from premise.rda.inputs import Row

Integers = NDArray[np.int64]

_STEM_LETTERS = 4
_BIGRAM_WEIGHT = 0.7
_PLACE_WEIGHT = 0.5
_NEW_WORD_WEIGHT = 2.5


@dataclass(frozen=True)
class _Column:
    """One text of every row, with the tokens laid end to end."""

    rows: Integers
    words: Integers
    stems: Integers
    bigrams: Integers
    """Each word with the one before it."""
    places: Floats
    """From -1 at the start of a text to 1 at its end."""


def feature_matrices(rows: Sequence[Row], n_train: int) -> list[csr_array]:
    """Two matrices for the first text, two for the first two texts, and so on: one blind to word
    order, then one with every feature. No value is negative.

    Of each text: its words and their first letters; its bigrams, and how early or late each word
    stands. Of each two texts: the words that the later one adds and keeps, and how many words and
    bigrams it adds. The first `n_train` rows decide which features exist and how rare they are.
    """

    def bag(owners: Integers, keys: Integers, values: Floats | None = None) -> csr_array:
        return _tf_idf(owners, keys, values, len(rows), n_train)

    columns = _columns(rows)
    unordered, ordered, matrices = [], [], []
    for index, text in enumerate(columns):
        unordered += [bag(text.rows, text.words), bag(text.rows, text.stems)]
        ordered += [
            _BIGRAM_WEIGHT * bag(text.rows, text.bigrams),
            _PLACE_WEIGHT * bag(text.rows, 2 * text.words + (text.places > 0), abs(text.places)),
        ]
        for earlier in columns[:index]:
            new = _is_new(text.rows, text.stems, earlier.rows, earlier.stems)
            unordered += [
                _NEW_WORD_WEIGHT * bag(text.rows[new], text.stems[new]),
                bag(text.rows[~new], text.stems[~new]),
                _amounts(text.rows, new, len(rows)),
            ]
            new = _is_new(text.rows, text.bigrams, earlier.rows, earlier.bigrams)
            ordered.append(_amounts(text.rows, new, len(rows)))
        matrices += [hstack(unordered, "csr"), hstack(unordered + ordered, "csr")]
    return matrices


def _columns(rows: Sequence[Row]) -> list[_Column]:
    tokens = sorted(set(chain.from_iterable(chain.from_iterable(rows))))
    ids = {token: index for index, token in enumerate(tokens)}
    words = _numbered([token.lower() for token in tokens])
    stems = _numbered([token.lower()[:_STEM_LETTERS] for token in tokens])
    columns = []
    for texts in zip(*rows, strict=True):
        lengths = np.fromiter(map(len, texts), np.int64)
        found = np.fromiter(map(ids.__getitem__, chain.from_iterable(texts)), np.int64)
        owners = np.repeat(np.arange(len(rows)), lengths)
        positions = np.arange(len(found)) - (np.cumsum(lengths) - lengths)[owners]
        before = np.where(positions > 0, np.roll(words[found], 1) + 1, 0)
        columns.append(
            _Column(
                rows=owners,
                words=words[found],
                stems=stems[found],
                bigrams=before * len(tokens) + words[found],
                places=(2 * positions + 1) / lengths[owners] - 1,
            )
        )
    return columns


def _numbered(names: list[str]) -> Integers:
    return np.unique(np.array(names, object), return_inverse=True)[1]


def _tf_idf(
    owners: Integers, keys: Integers, values: Floats | None, n_rows: int, n_train: int
) -> csr_array:
    """Rows of unit length, less the features that no training row has."""
    kinds, columns = np.unique(keys, return_inverse=True)
    values = np.ones(len(keys)) if values is None else values
    matrix = csr_array((values, (owners, columns)), shape=(n_rows, len(kinds)))
    matrix.eliminate_zeros()
    holders = np.bincount(matrix.indices[: matrix.indptr[n_train]], minlength=len(kinds))
    rarity = 1 + np.log((1 + n_train) / (1 + holders))
    matrix.data = np.minimum(matrix.data, 1) * rarity[matrix.indices]
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix[:, holders > 0]


def _is_new(
    owners: Integers, keys: Integers, other_owners: Integers, other_keys: Integers
) -> NDArray[np.bool_]:
    """Whether each key is absent from the other text of its row."""
    base = max(keys.max(initial=0), other_keys.max(initial=0)) + 1
    # Sorting and searching is several times faster than np.isin, which first finds unique values.
    known = np.append(np.sort(other_owners * base + other_keys), -1)
    wanted = owners * base + keys
    return known[np.searchsorted(known[:-1], wanted)] != wanted


def _amounts(owners: Integers, new: NDArray[np.bool_], n_rows: int) -> csr_array:
    """The count and the share of a row's new tokens, as steps, so that any curve can be fitted."""
    count = np.bincount(owners, new, n_rows)
    share = count / np.maximum(np.bincount(owners, minlength=n_rows), 1)
    steps = [count[:, None] > np.arange(6), share[:, None] > np.arange(5) / 5]
    return csr_array(np.hstack(steps) / 2)
