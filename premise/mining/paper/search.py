"""The paper's objective: compress the text, given the flags. docs/method.md has the code length."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from premise.core.counting import pattern_from_counts
from premise.core.dataset import Dataset
from premise.core.pattern import Pattern
from premise.mining.index import NONE, FeatureIndex, TokenIds, build_index, unsigned
from premise.mining.paper import kernels
from premise.mining.parallel import even_bounds, map_ranges

_ROWS_PER_CALL = 2_000_000
"""Python notices Ctrl-C only between calls of a kernel."""


def search(
    dataset: Dataset,
    clauses: Sequence[TokenIds],
    *,
    min_overlap: float,
    alpha: float,
    threads: int,
    on_step: Callable[[int], None],
) -> tuple[list[Pattern], float]:
    """Algorithm 1. Returns the patterns and the bits that they save."""
    index = build_index(dataset, clauses, _least_significant_support(dataset, alpha))
    model = _Model(dataset, index)

    def propose(start: int, stop: int) -> NDArray[np.int64]:
        return kernels.propose(index, model.code, model.parts, min_overlap, alpha, start, stop)

    candidates = _Candidates()
    for found in map_ranges(propose, even_bounds(index.starts), threads):
        candidates.add(found)
    # A pattern inherits its parents' gains, so that the gains add up to the bits saved.
    kept: dict[int, tuple[float, int, int]] = {}
    while True:
        tied, gain = kernels.choose(
            index, model.code, model.parts, len(kept), *candidates.view(), _ROWS_PER_CALL
        )
        if gain == np.inf:
            continue
        if not len(tied):
            break
        left, right, support, errors = model.break_tie(candidates.table[tied])
        new = model.add(kernels.joined(model.parts, left, right), support, left, right)
        gain += sum(kept.pop(parent)[0] for parent in (left, right) if parent in kept)
        kept[new] = gain, support, errors
        candidates.add(propose(new, new + 1))
        on_step(len(kept))

    patterns = [
        pattern_from_counts(
            dataset,
            index.words(model.columns_of(part), dataset.vocabulary),
            errors,
            support - errors,
            gain_bits=gain,
        )
        for part, (gain, support, errors) in kept.items()
    ]
    return patterns, sum(gain for gain, _, _ in kept.values())


def _least_significant_support(dataset: Dataset, alpha: float) -> int:
    """In fewer rows, not even a pattern wholly of the rarer label passes Fisher's test."""
    rarer = min(dataset.n_errors, len(dataset) - dataset.n_errors)
    support, p = 0, 1.0
    while p >= alpha * (1 + 1e-9) and support < rarer:
        p *= (rarer - support) / (len(dataset) - support)
        support += 1
    return max(support, 1)


class _Model:
    """The arrays behind the current patterns, which the kernels update in place."""

    def __init__(self, dataset: Dataset, index: FeatureIndex) -> None:
        n_columns, n_tokens = len(index.terms), len(dataset.vocabulary)
        largest_count = max(len(dataset), n_tokens)
        self.index = index
        self.n_parts = n_columns
        self.code = kernels.Coverage(
            starts=dataset.matrix.indptr.astype(np.int64),
            tokens=unsigned(dataset.matrix.indices),
            depth=np.zeros(dataset.matrix.nnz, np.int32),
            uncovered=index.token_support.copy(),
            place=np.full(n_tokens + 1, NONE, np.int32),
            log_factorial=gammaln(np.arange(largest_count + 1) + 1) / np.log(2),
            complexity=np.zeros(largest_count + 1),
            n_errors=dataset.n_errors,
        )
        self.parts = kernels.Parts(
            starts=np.arange(n_columns + 1),
            columns=np.arange(n_columns),
            sole=np.zeros_like(index.terms),
            support=np.diff(index.starts),
            bits=np.zeros(n_columns),
            alive=np.ones(n_columns, bool),
            changed=np.ones(n_columns, bool),
        )

    def add(self, chosen: NDArray[np.int64], support: int, left: int, right: int) -> int:
        new, self.n_parts = self.n_parts, self.n_parts + 1
        start = int(self.parts.starts[new])
        stop = start + len(chosen)
        if stop >= len(self.parts.columns):
            self.parts = kernels.Parts(*(_with_room(array, stop) for array in self.parts))
        self.parts.starts[new + 1] = stop
        self.parts.columns[start:stop] = chosen
        self.parts.support[new] = support
        kernels.apply(self.index, self.code, self.parts, new, left, right)
        return new

    def columns_of(self, part: int) -> list[int]:
        return self.parts.columns[self.parts.starts[part] : self.parts.starts[part + 1]].tolist()

    def break_tie(self, tied: NDArray[np.int64]) -> list[int]:
        """Among equal gains the lowest token ids win: the pattern's, then its parents'."""
        if len(tied) > 1:
            tied = tied[kernels.lowest(self.parts, self._ranks, tied)]
        return min(tied.tolist(), key=self._parents) if len(tied) > 1 else tied[0].tolist()

    def _parents(self, candidate: list[int]) -> list[list[int]]:
        parents = [part for part in candidate[: kernels.SUPPORT] if part >= len(self.index.terms)]
        return sorted(sorted(self._ranks[self.columns_of(part)].tolist()) for part in parents)

    @cached_property
    def _ranks(self) -> NDArray[np.int64]:
        """Each column's place in the order of token ids."""
        return np.argsort(np.lexsort(self.index.terms.T[::-1]))


class _Candidates:
    """All that passed the filters, which never change, with their gains, which do."""

    def __init__(self) -> None:
        self.size = 0
        self.table = np.zeros((0, 4), np.int64)
        self.gains = np.zeros(0)
        self.exact = np.zeros(0, bool)

    def add(self, found: NDArray[np.int64]) -> None:
        start, self.size = self.size, self.size + len(found)
        if self.size > len(self.table):
            self.table, self.gains, self.exact = (
                _with_room(array, self.size) for array in (self.table, self.gains, self.exact)
            )
        self.table[start : self.size] = found

    def view(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        return self.table[: self.size], self.gains[: self.size], self.exact[: self.size]


def _with_room(array: NDArray[Any], size: int) -> NDArray[Any]:
    larger = np.zeros((2 * size + 1, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
