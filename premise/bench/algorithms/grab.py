"""A reconstruction of GRAB (Fischer and Vreeken, ECML PKDD 2019), for rules `error -> tokens`.

It was written without that paper's body or its program, from what the PREMISE paper and code
retain of it. It recovers long patterns better than the GRAB of the PREMISE paper does, so its
numbers are not GRAB's.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt, lgamma, log, log2

import numpy as np
from numpy.typing import NDArray

from premise.bench.contract import Found, conjunction
from premise.core.dataset import Dataset
from premise.errors import InputError
from premise.mining.paper.kernels import integer_bits


@dataclass(frozen=True)
class GrabRule:
    tail: tuple[int, ...]
    held: NDArray[np.int32]
    """For each error row, how many of the tail's tokens it has."""
    full: int
    """A bit for each error row that has them all."""
    bits: float


class GrabCode:
    """Code lengths in bits. A rule accounts for its tail's tokens in all the error rows."""

    def __init__(self, dataset: Dataset) -> None:
        self.n_rows, self.n_errors = len(dataset), dataset.n_errors
        self.in_errors = dataset.matrix[dataset.errors].tocsc()
        self.supports = np.bincount(dataset.matrix.indices, minlength=len(dataset.vocabulary))
        self.occurrences = int(self.supports.sum()) + self.n_rows  # a row's label counts too

    def rule(self, tail: tuple[int, ...], held: NDArray[np.int32]) -> GrabRule:
        full = int.from_bytes(np.packbits(held == len(tail)).tobytes())
        histogram = np.bincount(held, minlength=len(tail) + 1).tolist()
        return GrabRule(tail, held, full, self.rule_bits(tail, histogram))

    def single(self, token: int) -> GrabRule:
        held = np.zeros(self.n_errors, np.int32)
        starts = self.in_errors.indptr
        held[self.in_errors.indices[starts[token] : starts[token + 1]]] = 1
        return self.rule((token,), held)

    def single_gain(self, token: int) -> float:
        """What a rule saves over sending all of the token's rows without one."""
        starts, support = self.in_errors.indptr, int(self.supports[token])
        errors = int(starts[token + 1] - starts[token])
        if not errors:
            return 0.0
        leftover = choice_bits(self.n_rows, support - errors) if support > errors else 0.0
        rule = self.rule_bits((token,), [self.n_errors - errors, errors])
        return choice_bits(self.n_rows, support) - leftover - rule

    def rule_bits(self, tail: Sequence[int], histogram: Sequence[int]) -> float:
        """`histogram[k]` error rows have k of the tail's tokens."""
        size, n = len(tail), self.n_errors
        named = [n, *self.supports[list(tail)]]
        name = integer_bits(1) + integer_bits(size) + sum(log2(self.occurrences / s) for s in named)
        if size == 1:
            return name + choice_bits(n, histogram[1])
        # The rule holds in rows with at least k of the tokens, for the cheapest k.
        costs, holds, missing = [], 0, 0
        stray = sum(k * rows for k, rows in enumerate(histogram))
        for k in range(size, 0, -1):
            holds += histogram[k]
            missing += histogram[k] * (size - k)
            stray -= histogram[k] * k
            costs.append(
                choice_bits(n, holds)
                + choice_bits(holds * size, missing)
                + choice_bits((n - holds) * size, stray)
            )
        return name + min(costs)


def reconstructed_rules(dataset: Dataset, min_overlap: float) -> Found:
    """Take each token that pays as a rule, then merge the two rules that gain most while any do.

    Two rules may merge if they share over `min_overlap` of the rarer one's rows. Unrelated
    tokens would otherwise fuse only to share their parameters' cost.
    """
    if not 0 <= min_overlap < 1:
        raise InputError(f"min_overlap is {min_overlap}; it must be a share from 0 and below 1")
    code = GrabCode(dataset)
    rules: dict[tuple[int, ...], tuple[GrabRule, float]] = {}
    merges: list[tuple[float, tuple[int, ...], tuple[int, ...]]] = []

    def merged(first: GrabRule, second: GrabRule) -> GrabRule:
        return code.rule(tuple(sorted(first.tail + second.tail)), first.held + second.held)

    def add(rule: GrabRule, saved: float) -> None:
        for other, _ in rules.values():
            rarer = min(rule.full.bit_count(), other.full.bit_count())
            if (rule.full & other.full).bit_count() > min_overlap * rarer:
                gain = rule.bits + other.bits - merged(rule, other).bits
                if gain > 0:
                    heapq.heappush(merges, (-gain, other.tail, rule.tail))
        rules[rule.tail] = rule, saved

    for token in range(len(dataset.vocabulary)):
        if (gain := code.single_gain(token)) > 0:
            add(code.single(token), gain)
    while merges:
        change, *tails = heapq.heappop(merges)
        if all(tail in rules for tail in tails):
            (first, first_saved), (second, second_saved) = map(rules.pop, tails)
            add(merged(first, second), first_saved + second_saved - change)
    return [conjunction(dataset, tail) for tail in sorted(rules, key=lambda tail: -rules[tail][1])]


@lru_cache(maxsize=1 << 16)
def choice_bits(n: int, k: int) -> float:
    """To say which k of n cells are set: the binomial and its parametric complexity."""
    if not n:
        return 0.0
    terms = np.cumprod(1 - np.arange(min(n, 10 * isqrt(n))) / n)  # the rest are below e^-50
    return (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) / log(2) + log2(1 + terms.sum())
