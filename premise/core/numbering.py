"""Rows of text as token ids, laid end to end."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
import regex
from numpy.typing import NDArray

from premise.core.tokenizer import Tokenizer

Numbered = tuple[tuple[str, ...], NDArray[np.int32], NDArray[np.int64]]
"""The sorted vocabulary, the rows' ids laid end to end, and the rows' lengths."""

_MIN_CHARACTERS_FOR_ARROW = 2_000_000
"""For fewer, importing Arrow would take longer than it saves."""
_BATCH_CHARACTERS = 16_000_000
_TAKES_A_SPACE = regex.compile(r"\p{Grapheme_Cluster_Break=Prepend}\Z")
"""Such a character, as is the Arabic number sign, makes one token with a space after it."""


def number_tokens(rows: Sequence[Sequence[str]], tokenizer: Tokenizer) -> Numbered:
    """A string is tokenized, and a list holds tokens already."""
    # Numbering tokens as they come keeps one string a word in memory, not one a token.
    first_seen: defaultdict[str, int] = defaultdict(count().__next__)
    number = first_seen.__getitem__
    size = sum(map(len, rows))
    if size >= _MIN_CHARACTERS_FOR_ARROW and {*map(type, rows)} == {str}:
        step = -(-len(rows) * _BATCH_CHARACTERS // size)
        words = _Words(tokenizer, number)
        batches = [words.number_rows(rows[at : at + step]) for at in range(0, len(rows), step)]
        ids, lengths = map(np.concatenate, zip(*batches, strict=True))
        del batches
    else:
        ids, lengths = _number_rows(rows, tokenizer, number)
    vocabulary = tuple(sorted(first_seen))
    ranks = np.argsort(list(map(number, vocabulary))).astype(np.int32)
    return vocabulary, ranks[ids], lengths


def join_columns(columns: Sequence[Numbered]) -> Numbered:
    """Each row's tokens from the first column, then from the second, and so on."""
    vocabulary = tuple(sorted({token for own, _, _ in columns for token in own}))
    places = {token: place for place, token in enumerate(vocabulary)}
    lengths = np.sum([own for _, _, own in columns], axis=0)
    ids = np.empty(lengths.sum(), np.int32)
    starts = np.cumsum(lengths) - lengths
    for own, own_ids, own_lengths in columns:
        ids[_ranges(starts, own_lengths)] = np.array([places[t] for t in own], np.int32)[own_ids]
        starts += own_lengths
    return vocabulary, ids, lengths


def token_lists(numbered: Numbered) -> list[list[str]]:
    vocabulary, ids, lengths = numbered
    tokens = np.array(vocabulary, object)[ids].tolist()
    ends = np.cumsum(lengths).tolist()
    return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _number_rows(
    rows: Iterable[Sequence[str]], tokenizer: Tokenizer, number: Callable[[str], int]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    ids, lengths = array("i"), array("q")
    for row in rows:
        tokens = tokenizer(row) if isinstance(row, str) else row
        ids.extend(map(number, tokens))
        lengths.append(len(tokens))
    return np.asarray(ids), np.asarray(lengths)


class _Words:
    """What stands between two spaces. No token spans a space, so each word is tokenized once."""

    def __init__(self, tokenizer: Tokenizer, number: Callable[[str], int]) -> None:
        self.tokenizer, self.number = tokenizer, number
        self.places: dict[str, int] = {}
        self.ids, self.lengths = np.empty(0, np.int32), np.empty(0, np.int64)

    def number_rows(
        self, rows: Sequence[Sequence[str]]
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        import pyarrow as pa
        import pyarrow.compute as pc

        try:
            split = pc.split_pattern(pa.array(rows, pa.large_string()), " ")
        except UnicodeError:  # half a surrogate pair
            return _number_rows(rows, self.tokenizer, self.number)
        encoded = split.flatten().dictionary_encode()
        words = encoded.dictionary.to_pylist()
        new = [word for word in words if word not in self.places]
        if any(_TAKES_A_SPACE.search(word[-1]) for word in new if not word.isascii()):
            return _number_rows(rows, self.tokenizer, self.number)
        self.places.update(zip(new, count(len(self.places))))
        ids, lengths = _number_rows(new, self.tokenizer, self.number)
        self.ids, self.lengths = np.append(self.ids, ids), np.append(self.lengths, lengths)

        own = np.fromiter(map(self.places.__getitem__, words), np.int64, len(words))
        starts = (np.cumsum(self.lengths) - self.lengths)[own].astype(np.int32)
        word_at = encoded.indices.to_numpy()
        sizes = self.lengths[own].astype(np.int32)[word_at]
        row_ends = np.append(0, np.cumsum(sizes))[split.offsets.to_numpy()]
        return self.ids[_ranges(starts[word_at], sizes)], np.diff(row_ends)


def _ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """start, start + 1, ... for each of the ranges in turn."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions
