"""The user's own rows for a pattern, with the matching tokens picked out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from premise.core.dataset import Dataset
from premise.core.pattern import Clauses
from premise.core.rows import Text
from premise.core.tokenizer import Tokenizer

Piece = tuple[str, bool]
"""A stretch of text, and whether it is highlighted."""

_CONTEXT = 100
"""Characters kept on each side of a match in a long text."""
_MOST_PIECES = 81


@dataclass(frozen=True)
class Example:
    fields: list[tuple[str, list[Piece]]]
    """Each mined column's name, empty for a lone text, and its pieces."""
    labels: list[tuple[str, str]]
    """The gold label and the prediction by their columns' names, where the flags came from them."""


def find_examples(
    dataset: Dataset, clauses: Clauses, rows: NDArray[np.int64], most: int
) -> list[Example]:
    """A fixed random sample of `rows`, since the first ones of a sorted file are not typical."""
    tokens = set(chain.from_iterable(clauses))
    examples: list[Example] = []
    for row in np.random.default_rng(0).permutation(rows)[: 20 * most].tolist():
        example = Example(list(_fields(dataset, row, tokens)), _labels(dataset, row))
        if example not in examples:
            examples.append(example)
        if len(examples) == most:
            break
    return examples


def highlight(text: Text, tokens: Collection[str], tokenizer: Tokenizer) -> list[Piece]:
    """Whole tokens are matched, as the miner saw them, and never parts of words."""
    if isinstance(text, str):
        spans = tokenizer.spans(text)
    else:
        starts = np.cumsum([0, *(len(token) + 1 for token in text)]).tolist()
        spans = [
            (start, start + len(token), token) for start, token in zip(starts, text, strict=False)
        ]
        text = " ".join(text)
    pieces, done = [], 0
    for start, end, token in spans:
        if token in tokens:
            pieces += [(text[done:start], False), (text[start:end], True)]
            done = end
    return _shorten([*pieces, (text[done:], False)])


def _shorten(pieces: list[Piece]) -> list[Piece]:
    shown = [
        (f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}" if len(text) > 3 * _CONTEXT else text, marked)
        for text, marked in pieces[:_MOST_PIECES]
        if text
    ]
    return shown + [(" …", False)] * (len(pieces) > _MOST_PIECES)


def _fields(dataset: Dataset, row: int, tokens: set[str]) -> Iterator[tuple[str, list[Piece]]]:
    columns = dataset.columns
    if not (columns and columns.marks):
        yield "", highlight(dataset.texts[row], tokens, dataset.tokenizer)
        return
    for name in columns.mined:
        own = {bare for column, bare in map(columns.unmark, tokens) if column == name}
        label = "" if columns.worded == (name,) else name
        yield label, highlight(dataset.cells[name][row], own, dataset.tokenizer)


def _labels(dataset: Dataset, row: int) -> list[tuple[str, str]]:
    columns = dataset.columns
    if not (columns and columns.gold and columns.pred):
        return []
    gold, pred = (dataset.cells[name][row] for name in (columns.gold, columns.pred))
    text = dataset.texts[row]
    if isinstance(gold, list) and isinstance(text, list) and len(gold) == len(pred) == len(text):
        return _differing_tags(text, gold, pred) if dataset.errors[row] else []
    return [
        (name, " ".join(label) if isinstance(label, list) else label)
        for name, label in ((columns.gold, gold), (columns.pred, pred))
        if name not in columns.mined
    ]


def _differing_tags(*columns: Sequence[str]) -> list[tuple[str, str]]:
    return [
        (token, f"{pred} for {gold}")
        for token, gold, pred in zip(*columns, strict=True)
        if gold != pred
    ]
