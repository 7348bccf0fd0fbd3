"""Rows of tokens in their order, with a tag for each token if there are any."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from premise.core.rows import Text, as_rows, tokenize
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.models.tagger import DEFAULT_TAGGER, tag

Tags = bool | str | Iterable[Text] | None
"""True for the default tagger, a spaCy pipeline's name or folder, or each row's own tags."""

BOUNDARY = -1


@dataclass(frozen=True, eq=False)
class Corpus:
    """The rows end to end, with a `BOUNDARY` after each. An item is a word or a tag."""

    items: tuple[str, ...]
    """The words in sorted order, then the tags."""
    n_words: int
    layers: NDArray[np.int32]
    """The word at each position and, in a tagged corpus, the tag, as indices into `items`."""
    row_at: NDArray[np.int32]
    n_rows: int

    @classmethod
    def of(
        cls, rows: Sequence[Text], *, tags: Tags, lowercase: bool, progress: bool = False
    ) -> Self:
        words = tokenize(rows, Tokenizer())
        tag_rows = _tags_of(words, tags, progress)  # before lowercasing: taggers need the case
        if lowercase:
            words = [[word.lower() for word in row] for row in words]
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        vocabulary, word_ids = _number(words)
        tag_names: list[str] = []
        layers = [word_ids]
        if tag_rows is not None:
            tag_names, tag_ids = _number(tag_rows)
            layers.append(tag_ids + len(vocabulary))
        return cls(
            items=(*vocabulary, *tag_names),
            n_words=len(vocabulary),
            layers=np.insert(np.stack(layers), np.cumsum(lengths), BOUNDARY, axis=1),
            row_at=np.repeat(np.arange(len(words), dtype=np.int32), lengths + 1),
            n_rows=len(words),
        )

    @property
    def tagged(self) -> bool:
        return len(self.layers) == 2

    def find(
        self, sequence: Sequence[str], tag_positions: Collection[int] = ()
    ) -> NDArray[np.int64]:
        """The positions at which the sequence starts, in order."""
        layers = [int(offset in tag_positions) for offset in range(len(sequence))]
        keys = list(zip(layers, sequence, strict=True))
        if not all(key in self._positions for key in keys):
            return np.empty(0, np.int64)
        rarest = min(range(len(keys)), key=lambda offset: len(self._positions[keys[offset]]))
        starts = self._positions[keys[rarest]] - rarest
        for offset, key in enumerate(keys):
            # Stepping off either end wraps onto the last boundary, which equals no item.
            found = self.layers[key[0]].take(starts + offset, mode="wrap")
            starts = starts[found == self._ids[key]]
        return starts

    def rows_holding(
        self, sequence: Sequence[str], tag_positions: Collection[int] = ()
    ) -> NDArray[np.int32]:
        return np.unique(self.row_at[self.find(sequence, tag_positions)])

    def usual_tags(self, words: Sequence[str]) -> tuple[str, ...]:
        """The commonest tag of each word, where the words stand together."""
        starts = self.find(words)
        tags = (self.layers[1, starts + offset] - self.n_words for offset in range(len(words)))
        return tuple(self.items[self.n_words + np.bincount(ids).argmax()] for ids in tags)

    @cached_property
    def _ids(self) -> dict[tuple[int, str], int]:
        return {(int(index >= self.n_words), item): index for index, item in enumerate(self.items)}

    @cached_property
    def _positions(self) -> dict[tuple[int, str], NDArray[np.int64]]:
        flat = self.layers.ravel()
        order = np.argsort(flat, kind="stable")
        starts = np.searchsorted(flat[order], np.arange(len(self.items)))
        groups = np.split(order % self.layers.shape[1], starts)[1:]  # the first is the boundaries
        return dict(zip(self._ids, groups, strict=True))


def tagger_of(tags: Tags) -> str | None:
    """The spaCy pipeline that `tags` asks for, if any."""
    return DEFAULT_TAGGER if tags is True else tags if isinstance(tags, str) else None


def as_string(text: Text) -> str:
    return text if isinstance(text, str) else " ".join(text)


def _number(rows: Sequence[Sequence[str]]) -> tuple[list[str], NDArray[np.int32]]:
    names = sorted(set(chain.from_iterable(rows)))
    ids = {name: index for index, name in enumerate(names)}
    return names, np.fromiter(map(ids.__getitem__, chain.from_iterable(rows)), np.int32)


def _tags_of(
    words: Sequence[Sequence[str]], tags: Tags, progress: bool
) -> Sequence[Sequence[str]] | None:
    if tagger := tagger_of(tags):
        return tag(words, model=tagger, progress=progress)
    if tags is None or isinstance(tags, bool):
        return None
    rows = [row.split() if isinstance(row, str) else row for row in as_rows(tags)]
    if len(rows) != len(words):
        raise InputError(f"there are {len(words)} texts but {len(rows)} rows of tags")
    for index, (tokens, row) in enumerate(zip(words, rows, strict=True)):
        if len(tokens) != len(row):
            raise InputError(
                f"the text at index {index} has {len(tokens)} tokens but {len(row)} tags; "
                "give each text as the list of tokens that was tagged"
            )
    return rows
