"""The compiled steps of the paper's search: candidates, code lengths and gains.

They call each other, and numba's cache watches only the defining file, so they share this one.
A *part* is a column or a pattern, and a candidate joins two parts or is one column alone.
"""

from heapq import heapify, heappop
from math import exp, inf, log, log2
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from premise._jit import kernel
from premise.core.targets import Floats
from premise.mining.index import NONE, FeatureIndex, Ints, cover, fetch_ahead, shares_a_term

TIE_BITS = 1e-6
"""Gains this close count as equal, so that rounding never decides between candidates."""

LEFT, RIGHT, SUPPORT, ERRORS = range(4)
"""The columns of a table of candidates."""
_IN_CORRECT, _IN_ERRORS, _UNCOVERED, _COVERED_ONCE, _COVERED_OFTEN = range(5)
"""The columns of a token's counts within a pattern's rows."""


class Coverage(NamedTuple):
    """The occurrences of tokens, and how far the patterns account for them."""

    starts: Ints
    tokens: NDArray[np.uint32]
    depth: NDArray[np.int32]
    """For each occurrence, the patterns that hold its token and cover its row."""
    uncovered: Ints
    """For each token, its occurrences of depth 0."""
    place: NDArray[np.int32]
    """Scratch: each token's place in the pattern at hand, else NONE. Padding writes to the end."""
    log_factorial: Floats
    complexity: Floats
    """The parametric complexity of each count, filled on demand."""
    n_errors: int


class Parts(NamedTuple):
    """All columns, then each pattern that was ever applied."""

    starts: Ints
    columns: Ints
    sole: NDArray[np.int32]
    """For each token of each of `columns`, the occurrences that only this pattern covers."""
    support: Ints
    bits: Floats
    """What the pattern costs; 0 for a column."""
    alive: NDArray[np.bool_]
    changed: NDArray[np.bool_]
    """Whether the last step touched one of its tokens."""


@kernel
def _binomial_bits(log_factorial: Floats, n: int, k: int) -> float:
    return log_factorial[n] - log_factorial[k] - log_factorial[n - k]


@kernel
def fisher_p(
    log_factorial: Floats, n: int, n_errors: int, support: int, errors: int, enough: float
) -> float:
    """The hypergeometric tail on the side that the counts lean to, summed only up to `enough`.

    A compiled copy of `stats.counts.fisher_p`, for the millions of candidates of one scan.
    """
    if errors * n <= support * n_errors:
        n_errors, errors = n - n_errors, support - errors
    term = exp(
        log(2.0)
        * (
            _binomial_bits(log_factorial, n_errors, errors)
            + _binomial_bits(log_factorial, n - n_errors, support - errors)
            - _binomial_bits(log_factorial, n, support)
        )
    )
    tail = term
    while term > tail * 1e-16 and tail < enough:
        term *= (n_errors - errors) * (support - errors)
        errors += 1
        term /= errors * (n - n_errors - support + errors)
        tail += term
    return min(tail, 1.0)


@kernel
def integer_bits(n: int) -> float:
    """Rissanen's universal code, and nothing for 0."""
    if n == 0:
        return 0.0
    bits, term = log2(2.865064), log2(n)
    while term > 0:
        bits += term
        term = log2(term)
    return bits


@kernel
def _choice_bits(log_factorial: Floats, complexity: Floats, n: int, k: int) -> float:
    """Naming k things out of n."""
    if n and complexity[n] == 0:
        total, term, step = 1.0, 1.0, 0
        while term > total * 1e-17:
            term *= (n - step) / n
            total += term
            step += 1
        complexity[n] = log2(total)
    return _binomial_bits(log_factorial, n, k) + complexity[n]


@kernel
def _leftover_bits(log_factorial: Floats, complexity: Floats, n: int, uncovered: int) -> float:
    return _choice_bits(log_factorial, complexity, n, uncovered) if uncovered else 0.0


@kernel
def _cover_bits(code: Coverage, support: int, errors: int) -> float:
    table, complexity = code.log_factorial, code.complexity
    n_correct = len(code.starts) - 1 - code.n_errors
    bits = _choice_bits(table, complexity, code.n_errors, errors)
    return bits + _choice_bits(table, complexity, n_correct, support - errors)


@kernel
def joined(parts: Parts, left: int, right: int) -> Ints:
    """The columns of both parts, each once, the left one's first."""
    chosen = np.empty(
        parts.starts[left + 1] - parts.starts[left] + _size(parts.starts, right), np.int64
    )
    size = 0
    for part in (left, right):
        known = size
        for at in range(parts.starts[part], parts.starts[part] + _size(parts.starts, part)):
            chosen[size] = parts.columns[at]
            size += 1
            for earlier in range(known):
                size -= chosen[earlier] == parts.columns[at]
    return chosen[:size]


@kernel
def _size(starts: Ints, part: int) -> int:
    return 0 if part == NONE else starts[part + 1] - starts[part]


@kernel
def propose(
    index: FeatureIndex,
    code: Coverage,
    parts: Parts,
    min_overlap: float,
    alpha: float,
    start: int,
    stop: int,
) -> Ints:
    """Rows of (left, right, support, errors): these parts' candidates with earlier parts."""
    n, n_columns = len(index.errors), len(index.terms)
    joint = np.zeros(n_columns, np.int64)  # rows in the low half, errors in the high: one addition
    met = np.empty(n_columns + 1, np.uint32)
    found = [(NONE, NONE, 0, 0)]
    for part in range(start, stop):
        own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
        n_met, own_errors = 0, 0
        covered = cover(index, own)
        for place, row in enumerate(covered):
            fetch_ahead(index.row_starts, index.in_row, covered, place)
            own_errors += index.errors[row]
            step = 1 + (int64(index.errors[row]) << 32)
            for at in range(index.row_starts[row], index.row_starts[row + 1]):
                column = index.in_row[np.uint64(at)]
                if column >= part:
                    break
                met[n_met] = column
                n_met += joint[column] == 0
                joint[column] += step

        first = len(found)
        if part < n_columns:
            found.append((part, NONE, parts.support[part], own_errors))
        for column in met[:n_met]:
            support = joint[column] & 0xFFFFFFFF
            enough = min_overlap * parts.support[column if part < n_columns else part]
            if support > enough and not shares_a_term(index.terms, own, int64(column)):
                found.append((part, int64(column), support, joint[column] >> 32))
        for other in range(n_columns, part):
            enough = min_overlap * min(parts.support[part], parts.support[other])
            possible = parts.alive[other]
            for at in range(parts.starts[other], parts.starts[other + 1]):
                possible &= joint[parts.columns[at]] & 0xFFFFFFFF > enough
            if possible:
                both = joined(parts, part, other)
                for column in both[len(own) :]:
                    possible &= not shares_a_term(index.terms, own, column)
                rows = cover(index, both)
                if possible and len(rows) > enough:
                    found.append((part, other, len(rows), _count_errors(index.errors, rows)))
        for column in met[:n_met]:
            joint[column] = 0

        kept = first
        for at in range(first, len(found)):
            found[kept] = found[at]
            p = fisher_p(
                code.log_factorial, n, code.n_errors, found[at][SUPPORT], found[at][ERRORS], alpha
            )
            kept += p < alpha
        while len(found) > kept:
            found.pop()
    return np.array(found)[1:]


@kernel
def _count_errors(errors: NDArray[np.bool_], rows: NDArray[np.uint32]) -> int:
    count = 0
    for row in rows:
        count += errors[row]
    return count


@kernel
def _count_tokens(index: FeatureIndex, code: Coverage, chosen: Ints, step: int) -> Ints:
    """Count each token's occurrences in a pattern's rows, and add `step` to their depth.

    The counts have a row for each place in `index.terms[chosen]`.
    """
    width = index.terms.shape[1]
    counts = np.zeros((len(chosen) * width, 5), np.int64)
    for place in range(len(counts)):
        code.place[index.terms[chosen[place // width], place % width]] = place
    for row in cover(index, chosen):
        label = int64(index.errors[row])
        for at in range(code.starts[row], code.starts[row + 1]):
            token = code.tokens[np.uint64(at)]
            place = code.place[token]
            if place != NONE:
                depth = code.depth[at]
                counts[place, label] += 1
                counts[place, min(_UNCOVERED + depth, _COVERED_OFTEN)] += 1
                if step:
                    code.depth[at] += step
                    code.uncovered[token] += int64(depth + step == 0) - int64(depth == 0)
    for place in range(len(counts)):
        code.place[index.terms[chosen[place // width], place % width]] = NONE
    return counts


@kernel
def _pattern_bits(index: FeatureIndex, code: Coverage, chosen: Ints, counts: Ints) -> float:
    """Naming a pattern, its rows, and which token of a clause each row has."""
    table, complexity, width = code.log_factorial, code.complexity, index.terms.shape[1]
    correct, errors = 0, 0
    for member in range(width):
        correct += counts[member, _IN_CORRECT]
        errors += counts[member, _IN_ERRORS]
    bits = integer_bits(len(chosen)) + _cover_bits(code, correct + errors, errors)
    for clause, column in enumerate(chosen):
        size = 0
        for token in index.terms[column]:
            size += token != NONE
        bits += _choice_bits(table, complexity, len(code.uncovered), size)
        if size > 1:
            for label, remaining in enumerate((correct, errors)):
                for place in range(clause * width, clause * width + size):
                    bits += _choice_bits(table, complexity, remaining, counts[place, label])
                    remaining -= counts[place, label]
    return bits


@kernel
def _stands_alone(index: FeatureIndex, code: Coverage, parts: Parts, part: int) -> bool:
    """Whether its clauses are single tokens that no other pattern covers in its rows."""
    for at in range(parts.starts[part], parts.starts[part] + _size(parts.starts, part)):
        members = index.terms[parts.columns[at]]
        own = code.uncovered[members[0]] if part < len(index.terms) else parts.sole[at, 0]
        if own != parts.support[part] or (len(members) > 1 and members[1] != NONE):
            return False
    return True


@kernel
def _gain(index: FeatureIndex, code: Coverage, parts: Parts, candidate: Ints) -> float:
    """What a candidate saves, but for the change in the number of patterns."""
    table, complexity, n = code.log_factorial, code.complexity, len(index.errors)
    left, right, support, errors = candidate
    chosen, (n_columns, width) = joined(parts, left, right), index.terms.shape
    if _stands_alone(index, code, parts, left) and _stands_alone(index, code, parts, right):
        counts = np.zeros((len(chosen) * width, 5), np.int64)
        for place in range(0, len(counts), width):
            counts[place, _IN_CORRECT], counts[place, _IN_ERRORS] = support - errors, errors
            # At whichever depth is asked for.
            counts[place, _UNCOVERED] = counts[place, _COVERED_ONCE] = support
    else:
        counts = _count_tokens(index, code, chosen, int64(0))
    gain = parts.bits[left] - _pattern_bits(index, code, chosen, counts)
    gain += 0.0 if right == NONE else parts.bits[right]
    for place in range(len(counts)):
        clause, member = place // width, place % width
        token = index.terms[chosen[clause], member]
        if token == NONE:
            continue
        # Uncover what only the parent patterns covered, then cover what the candidate does.
        uncovered, n_parents = code.uncovered[token], 0
        if left >= n_columns and clause < _size(parts.starts, left):
            uncovered, n_parents = uncovered + parts.sole[parts.starts[left] + clause, member], 1
        if right >= n_columns:
            for at in range(parts.starts[right], parts.starts[right + 1]):
                if parts.columns[at] == chosen[clause]:
                    uncovered, n_parents = uncovered + parts.sole[at, member], n_parents + 1
        uncovered -= counts[place, _UNCOVERED + n_parents] if n_parents < 2 else 0
        gain += _leftover_bits(table, complexity, n, code.uncovered[token])
        gain -= _leftover_bits(table, complexity, n, uncovered)
    return gain


@kernel
def choose(
    index: FeatureIndex,
    code: Coverage,
    parts: Parts,
    n_patterns: int,
    candidates: Ints,
    gains: Floats,
    exact: NDArray[np.bool_],
    rows_allowed: int,
) -> tuple[Ints, float]:
    """The candidates that save most, and how much.

    `gains` and `exact` carry over from the last step. A candidate whose tokens were touched first
    gets a ceiling that needs no pass over its rows, and is scored only if that could win.
    Having scored `rows_allowed` rows it gives no candidate and infinity, and is to be called again.
    """
    table, complexity = code.log_factorial, code.complexity
    n, n_columns = len(index.errors), len(index.terms)
    for_count = np.empty(3)  # by the number of patterns that the candidate replaces
    for n_parents in range(3):
        after = max(n_patterns + 1 - n_parents, 0)
        for_count[n_parents] = integer_bits(n_patterns) - integer_bits(after)
    clause_bits = _choice_bits(table, complexity, len(code.uncovered), int64(1))

    best, unscored, scored = TIE_BITS, [(0.0, NONE)], [(0.0, NONE)]
    for at in range(len(candidates)):
        if gains[at] == -inf:
            continue
        left, right, support = candidates[at, LEFT], candidates[at, RIGHT], candidates[at, SUPPORT]
        other = left if right == NONE else right
        if parts.changed[left] or parts.changed[other]:
            exact[at] = False
            if not (parts.alive[left] and parts.alive[other]):
                gains[at] = -inf
            elif right >= n_columns:
                gains[at] = inf
            else:
                ceiling = parts.bits[left] - _cover_bits(code, support, candidates[at, ERRORS])
                for part in (left, right):
                    first = parts.starts[part]
                    for entry in range(first, first + _size(parts.starts, part)):
                        ceiling -= clause_bits
                        for member in range(index.terms.shape[1]):
                            token = index.terms[parts.columns[entry], member]
                            if token == NONE:
                                break
                            uncovered, freed = code.uncovered[token], parts.sole[entry, member]
                            ceiling += _most_saved(table, complexity, n, uncovered, freed, support)
                gains[at] = ceiling
        bound = gains[at] + for_count[(left >= n_columns) + (right >= n_columns)]
        if bound > best - TIE_BITS:
            if exact[at]:
                scored.append((bound, at))
                best = max(best, bound)
            else:
                unscored.append((-bound, at))

    parts.changed[:] = False

    heapify(unscored)
    while unscored and -unscored[0][0] > best - TIE_BITS:
        if rows_allowed <= 0:
            return np.empty(0, np.int64), inf
        at = heappop(unscored)[1]
        left, right = candidates[at, LEFT], candidates[at, RIGHT]
        gains[at], exact[at] = _gain(index, code, parts, candidates[at]), True
        rows_allowed -= candidates[at, SUPPORT]
        scored.append((gains[at] + for_count[(left >= n_columns) + (right >= n_columns)], at))
        best = max(best, scored[-1][0])
    return np.array([at for gain, at in scored if gain > max(best - TIE_BITS, TIE_BITS)]), best


@kernel
def lowest(parts: Parts, ranks: Ints, candidates: Ints) -> NDArray[np.bool_]:
    """The candidates whose columns' sorted ranks would come first in a dictionary."""
    floors = np.zeros(len(candidates), np.int64)
    leading = np.ones(len(candidates), np.bool_)
    lead = NONE
    while True:
        passed, lead = lead, len(ranks)
        for at in range(len(candidates)):
            if leading[at]:
                floors[at] = len(ranks)
                for column in joined(parts, candidates[at, LEFT], candidates[at, RIGHT]):
                    if passed < ranks[column] < floors[at]:
                        floors[at] = ranks[column]
                floors[at] = NONE if floors[at] == len(ranks) else floors[at]
                lead = min(lead, floors[at])
        for at in range(len(candidates)):
            leading[at] &= floors[at] == lead
        if lead == NONE:
            return leading


@kernel
def _most_saved(
    log_factorial: Floats, complexity: Floats, n: int, uncovered: int, freed: int, support: int
) -> float:
    """On one token's leftovers. Their cost is concave, so it is least at an end of the range."""
    return _leftover_bits(log_factorial, complexity, n, uncovered) - min(
        _leftover_bits(log_factorial, complexity, n, uncovered + freed),
        _leftover_bits(log_factorial, complexity, n, max(uncovered + freed - support, 0)),
    )


@kernel
def apply(
    index: FeatureIndex, code: Coverage, parts: Parts, new: int, left: int, right: int
) -> None:
    """Enter the pattern `new`, whose columns are in place, and retire its parents."""
    n_columns, width = index.terms.shape
    touched = np.zeros(len(code.place), np.bool_)
    for part in (left, right, new):
        if part >= n_columns:
            own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
            counts = _count_tokens(index, code, own, int64(1 if part == new else -1))
            parts.alive[part] = part == new
            parts.bits[part] = _pattern_bits(index, code, own, counts)
            for place in range(len(counts)):
                token = index.terms[own[place // width], place % width]
                touched[token] = token != NONE
                entry = parts.starts[part] + place // width
                parts.sole[entry, place % width] = counts[place, _UNCOVERED]
    for part in range(new + 1):
        changed = False
        for at in range(parts.starts[part], parts.starts[part + 1]):
            for member in range(width):
                changed |= touched[index.terms[parts.columns[at], member]]
        parts.changed[part] = changed
        if changed and n_columns <= part < new and parts.alive[part]:
            own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
            counts = _count_tokens(index, code, own, int64(0))
            for place in range(len(counts)):
                entry = parts.starts[part] + place // width
                parts.sole[entry, place % width] = counts[place, _COVERED_ONCE]
