"""Ranges of a measure: a count in the text, the overlap of two texts, or a column of numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import floor, log10
from weakref import WeakKeyDictionary

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.core.columns import fold_name
from premise.core.conditions import Condition, Proposal, choice_bits
from premise.core.rows import Rows
from premise.core.targets import Floats
from premise.errors import InputError

# Saved results rely on these exact rules: another rule must have another name.
_COUNTS = {
    "tokens": regex.compile(r".*", regex.S),
    "numbers": regex.compile(r"\d+(?:[.,]\d+)*"),
    "decimals": regex.compile(r"[\d,]+\.\d+"),
    "capitalised words": regex.compile(r"\p{Lu}.*"),
    "all-caps words": regex.compile(r"\p{Lu}{2,}"),
    "symbols": regex.compile(r"[^\w\s]+"),
    "sentence ends": regex.compile(r"[.?!\u3002\uff1f\uff01]"),
    "non-Latin words": regex.compile(r".*[^\P{L}\p{Latin}].*"),
    "accented words": regex.compile(r".*[^\P{Latin}a-zA-Z].*"),
}
_LONGEST = {
    "longest word": regex.compile(r"\p{L}[\p{L}\p{M}']*"),
    "longest number": _COUNTS["numbers"],
}
_REPEATS, _OVERLAP, _COLUMN = "repeated tokens", "overlap", "column"

_QUANTILES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
_JOINING_QUANTILES = (0.2, 0.5, 0.8)
_WIDEST = 0.82
"""A side with more of the rows is better named by the other."""

_measured: WeakKeyDictionary[Rows, dict[tuple[str, ...], Floats]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Range(Condition):
    """Holds where `low < value <= high`. An empty cell is in no range."""

    name = "range"
    is_cut = True
    measure: str
    low: float | None = None
    high: float | None = None
    columns: tuple[str, ...] = ()
    """What is measured; empty for the text of a row that has only one."""

    def __post_init__(self) -> None:
        super().__post_init__()
        n_columns = {_OVERLAP: (2,), _COLUMN: (1,)} | dict.fromkeys(_OF_A_TEXT, (0, 1))
        if len(self.columns) not in n_columns.get(self.measure, ()):
            raise InputError(f"there is no measure {self.measure!r} of {len(self.columns)} columns")

    @classmethod
    def propose(cls, rows: Rows) -> list[Proposal]:
        cuts: list[tuple[Range, NDArray[np.int32], bool]] = []
        seen: list[Floats] = []
        for whole in _measures(rows):
            values = whole.values(rows)
            if any(np.array_equal(values, earlier) for earlier in seen):
                continue
            seen.append(values)
            joining = _cuts(values, _JOINING_QUANTILES)
            for cut in _cuts(values, _QUANTILES):
                for low, high, holds in (cut, None, values > cut), (None, cut, values <= cut):
                    if 0 < holds.sum() <= _WIDEST * len(rows):
                        side = cls(whole.measure, low, high, whole.columns)
                        cuts.append((side, np.flatnonzero(holds).astype(np.int32), cut in joining))
        # A cut's two sides are one choice, and neighbouring cuts are nearly one.
        bits = max(choice_bits(len(cuts) // 3), 8)
        return [Proposal(side, found, bits, joins) for side, found, joins in cuts]

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        values = self.values(rows)
        low = -np.inf if self.low is None else self.low
        return (values > low) & (values <= (np.inf if self.high is None else self.high))

    def values(self, rows: Rows) -> Floats:
        known, key = _measured.setdefault(rows, {}), (self.measure, *self.columns)
        if key not in known:
            known[key] = _measure(rows, self.measure, self.columns)
        return known[key]

    @property
    def label(self) -> str:
        """What is measured, in words."""
        if self.measure == _COLUMN:
            return self.columns[0]
        if self.measure == _OVERLAP:
            return "overlap of {} and {}".format(*self.columns)
        return " in ".join((self.measure, *self.columns))

    def show(self, value: float) -> str:
        return f"{value:.10g}" + "%" * (self.measure in (_REPEATS, _OVERLAP))

    def __str__(self) -> str:
        if self.high is None:
            return f"{self.label} > {self.show(-np.inf if self.low is None else self.low)}"
        if self.low is not None:
            return f"{self.show(self.low)} < {self.label} <= {self.show(self.high)}"
        is_zero = self.high == 0 and self.measure != _COLUMN
        return f"{self.label} {'=' if is_zero else '<='} {self.show(self.high)}"

    @property
    def terms(self) -> tuple[str, ...]:
        """One for each side, so that two cuts may join as a band."""
        return (f"{self.label} {'<=' if self.low is None else '>'} {self.measure}",)

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        rule = (_COUNTS | _LONGEST).get(self.measure)
        if rule is None or self.low is None or self.measure == "tokens":
            return []
        mark, shortest = _mark(self.columns), self.low if self.measure in _LONGEST else 0
        words = [token.removeprefix(mark) * token.startswith(mark) for token in tokens]
        return [
            at for at, word in enumerate(words) if len(word) > shortest and rule.fullmatch(word)
        ]


_OF_A_TEXT = (*_COUNTS, *_LONGEST, _REPEATS)


def _measures(rows: Rows) -> Iterator[Range]:
    """Each over its whole range."""
    texts = rows.columns.worded if rows.columns else ()
    for name in rows.numbers:
        yield Range(_COLUMN, columns=(name,))
    for columns in [(name,) for name in texts] if len(texts) > 1 else [()]:
        yield from (Range(measure, columns=columns) for measure in _OF_A_TEXT)
    yield from (Range(_OVERLAP, columns=pair) for pair in combinations(texts, 2))


def _cuts(values: Floats, quantiles: Sequence[float]) -> list[float]:
    """At round numbers. A count that is nearly always zero is still cut there."""
    values = values[~np.isnan(values)]
    if not len(values) or not np.ptp(values):
        return []
    cuts = np.quantile(values, quantiles, method="lower")
    cuts = np.minimum(cuts, values[values < values.max()].max())
    if (values != values.round()).any():
        spread = np.ptp(np.quantile(values, [0.25, 0.75])) or np.ptp(values)
        cuts = cuts.round(1 - floor(log10(spread)))
    return np.unique(cuts).tolist()


def _measure(rows: Rows, measure: str, columns: tuple[str, ...]) -> Floats:
    if measure == _COLUMN:
        if columns[0] not in rows.numbers:
            raise InputError(
                f"a pattern needs the numbers of {columns[0]!r}; give a table with them"
            )
        return rows.numbers[columns[0]]
    if measure == _OVERLAP:
        return _overlap(rows, columns)
    words = _words(rows, columns)
    if measure == _REPEATS:
        total = Range("tokens", columns=columns).values(rows)
        distinct = rows.matrix @ np.array([word is not None for word in words], np.float32)
        return np.floor(100 * (total - distinct) / total.clip(1))
    if measure == "tokens" and None not in words:
        return rows.lengths.astype(float)
    matches = (_COUNTS | _LONGEST)[measure].fullmatch
    sizes = np.array([len(word) if word and matches(word) else 0 for word in words], np.int32)
    tokens, lengths = rows.sequences, rows.lengths
    if tokens is None:
        tokens, lengths = rows.matrix.indices, np.diff(rows.matrix.indptr)
    combine, parts = (np.maximum, sizes) if measure in _LONGEST else (np.add, np.sign(sizes))
    values, filled = np.zeros(len(rows)), lengths > 0
    values[filled] = combine.reduceat(parts[tokens], (lengths.cumsum() - lengths)[filled])
    return values


def _overlap(rows: Rows, columns: tuple[str, ...]) -> Floats:
    """The share of the shorter text's different words that the other has too, whatever the case."""
    numbers: dict[str, int] = {}
    links = []
    for column in columns:
        words = enumerate(_words(rows, (column,)))
        pairs = [(at, word.lower()) for at, word in words if word and word[0].isalnum()]
        links.append([(at, numbers.setdefault(word, len(numbers))) for at, word in pairs])
    shape = len(rows.vocabulary), len(numbers) + 1
    first, second = (
        rows.matrix @ csr_array((np.ones(len(link), bool), np.reshape(link, (-1, 2)).T), shape)
        for link in links
    )
    shorter = np.minimum(first.sum(axis=1), second.sum(axis=1))
    return np.floor(100 * first.multiply(second).sum(axis=1) / shorter.clip(1))


def _words(rows: Rows, columns: tuple[str, ...]) -> list[str | None]:
    """The vocabulary as that column wrote it, with None for the tokens of others."""
    mark = _mark(columns)
    return [
        token.removeprefix(mark) if is_word and token.startswith(mark) else None
        for token, is_word in zip(rows.vocabulary, rows.is_word.tolist(), strict=True)
    ]


def _mark(columns: tuple[str, ...]) -> str:
    return f"{fold_name(columns[0])}:" if columns else ""
