"""The compiled steps of the paper's search: candidates, code lengths and gains.

They call each other, and numba's cache watches only the defining file, so they share this one.
A *part* is a column or a pattern, and a candidate joins two parts or is one column alone.
"""

from math import exp, inf, log, log2
from typing import NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from premise._jit import inner_kernel, kernel
from premise.core.targets import Floats
from premise.mining.index import (
    NONE,
    FeatureIndex,
    Ints,
    RowList,
    fetch_ahead,
    fill_cover,
    shares_a_term,
)

TIE_BITS = 1e-6
"""Gains this close count as equal, so that rounding never decides between candidates."""

LEFT, RIGHT, SUPPORT, ERRORS = range(4)
"""The columns of a table of candidates."""
N_COUNTS = 5
_IN_CORRECT, _IN_ERRORS, _UNCOVERED, _COVERED_ONCE, _COVERED_OFTEN = range(N_COUNTS)
"""The columns of a token's counts within a pattern's rows."""


class Coverage(NamedTuple):
    """The occurrences of tokens, and how far the patterns account for them."""

    starts: Ints
    tokens: NDArray[np.uint32]
    depth: NDArray[np.int32]
    """For each occurrence, the patterns that hold its token and cover its row."""
    uncovered: Ints
    """For each token, its occurrences of depth 0."""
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


class Candidates(NamedTuple):
    """All that passed the filters, which never change, with their gains, which do."""

    table: Ints
    gains: Floats
    exact: NDArray[np.bool_]
    """If not, the gain is a ceiling."""


class Scratch(NamedTuple):
    """Room for the pattern at hand."""

    columns: Ints
    rows: RowList
    place: NDArray[np.int32]
    """Each token's place in the pattern, else NONE. Padding writes to the end."""
    counts: Ints
    """For each place, the token's counts within the pattern's rows."""


@inner_kernel
def _binomial_bits(log_factorial: Floats, n: int, k: int) -> float:
    return log_factorial[n] - log_factorial[k] - log_factorial[n - k]


@inner_kernel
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


@inner_kernel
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


@inner_kernel
def _leftover_bits(log_factorial: Floats, complexity: Floats, n: int, uncovered: int) -> float:
    return _choice_bits(log_factorial, complexity, n, uncovered) if uncovered else 0.0


@inner_kernel
def _cover_bits(code: Coverage, support: int, errors: int) -> float:
    table, complexity = code.log_factorial, code.complexity
    n_correct = len(code.starts) - 1 - code.n_errors
    bits = _choice_bits(table, complexity, code.n_errors, errors)
    return bits + _choice_bits(table, complexity, n_correct, support - errors)


@inner_kernel
def _join(starts: Ints, columns: Ints, left: int, right: int, chosen: Ints) -> int:
    """Put into `chosen` both parts' columns, each once, the left's first. Returns how many."""
    size = 0
    for part in (left, right):
        known = size
        for at in range(starts[part], starts[part] + _size(starts, part)):
            chosen[size] = columns[at]
            size += 1
            for earlier in range(known):
                size -= chosen[earlier] == columns[at]
    return size


@inner_kernel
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
    chosen: Ints,
    covered: RowList,
    joint: Ints,
    met: RowList,
    found: Ints,
) -> tuple[int, int]:
    """Fill `found` with these parts' candidates with earlier parts, as far as it has room.

    Returns the part to go on from, and the number of candidates.
    """
    n, n_columns, n_found = len(index.errors), len(index.terms), int64(0)
    for part in range(start, stop):
        if n_found + part >= len(found):
            return part, n_found
        own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
        if part < n_columns:
            rows, n_rows = index.rows[index.starts[part] :], parts.support[part]
        else:
            rows, n_rows = covered, fill_cover(index, own, covered)
        n_met, own_errors = 0, int64(0)
        for place in range(n_rows):
            row = rows[place]
            fetch_ahead(index.row_starts, index.in_row, rows, place)
            own_errors += index.errors[row]
            # Rows in the low half and errors in the high take one addition.
            step = 1 + (int64(index.errors[row]) << 32)
            for at in range(index.row_starts[row], index.row_starts[row + 1]):
                column = index.in_row[uint64(at)]
                if column >= part:
                    break
                met[uint64(n_met)] = column
                n_met += joint[column] == 0
                joint[column] += step

        test = code.log_factorial, n, code.n_errors, alpha
        if part < n_columns:
            n_found += _offer(found, n_found, test, (part, int64(NONE), n_rows, own_errors))
        for place in range(n_met):
            other = int64(met[place])
            support = joint[other] & 0xFFFFFFFF
            enough = min_overlap * parts.support[other if part < n_columns else part]
            if support > enough and not shares_a_term(index.terms, own, other):
                n_found += _offer(found, n_found, test, (part, other, support, joint[other] >> 32))
        for other in range(n_columns, part):
            enough = min_overlap * min(parts.support[part], parts.support[other])
            possible = parts.alive[other]
            for at in range(parts.starts[other], parts.starts[other + 1]):
                possible &= joint[parts.columns[at]] & 0xFFFFFFFF > enough
            if possible:
                size = _join(parts.starts, parts.columns, part, other, chosen)
                for place in range(len(own), size):
                    possible &= not shares_a_term(index.terms, own, chosen[place])
                support, errors = fill_cover(index, chosen[:size], covered), int64(0)
                for place in range(support):
                    errors += index.errors[covered[place]]
                if possible and support > enough:
                    n_found += _offer(found, n_found, test, (part, other, support, errors))
        for place in range(n_met):
            joint[met[place]] = 0
    return stop, n_found


@inner_kernel
def _offer(
    found: Ints, at: int, test: tuple[Floats, int, int, float], candidate: tuple[int, int, int, int]
) -> bool:
    """Write the candidate down, and say whether it passes Fisher's test."""
    log_factorial, n, n_errors, alpha = test
    for field in range(len(candidate)):
        found[at, field] = candidate[field]
    support, errors = candidate[SUPPORT], candidate[ERRORS]
    return fisher_p(log_factorial, n, n_errors, support, errors, alpha) < alpha


@inner_kernel
def _clear(counts: Ints, n_places: int) -> None:
    for place in range(n_places):
        for kind in range(N_COUNTS):
            counts[place, kind] = 0


@inner_kernel
def _count_tokens(
    index: FeatureIndex, code: Coverage, scratch: Scratch, chosen: Ints, step: int
) -> None:
    """Count each token's occurrences in a pattern's rows, and add `step` to their depth.

    The counts have a row for each place in `index.terms[chosen]`.
    """
    width, counts = index.terms.shape[1], scratch.counts
    _clear(counts, len(chosen) * width)
    for place in range(len(chosen) * width):
        scratch.place[index.terms[chosen[place // width], place % width]] = place
    for nth in range(fill_cover(index, chosen, scratch.rows)):
        row = scratch.rows[nth]
        label = uint64(index.errors[row])
        for at in range(uint64(code.starts[row]), uint64(code.starts[row + 1])):
            token = code.tokens[at]
            place = scratch.place[token]
            if place != NONE:
                depth = code.depth[at]
                counts[uint64(place), label] += 1
                counts[uint64(place), uint64(min(_UNCOVERED + depth, int64(_COVERED_OFTEN)))] += 1
                if step:
                    code.depth[at] += step
                    code.uncovered[token] += int64(depth + step == 0) - int64(depth == 0)
    for place in range(len(chosen) * width):
        scratch.place[index.terms[chosen[place // width], place % width]] = NONE


@inner_kernel
def _pattern_bits(terms: NDArray[np.int32], code: Coverage, chosen: Ints, counts: Ints) -> float:
    """Naming a pattern, its rows, and which token of a clause each row has."""
    table, complexity, width = code.log_factorial, code.complexity, terms.shape[1]
    correct, errors = int64(0), int64(0)
    for member in range(width):
        correct += counts[member, _IN_CORRECT]
        errors += counts[member, _IN_ERRORS]
    bits = integer_bits(len(chosen)) + _cover_bits(code, correct + errors, errors)
    for clause in range(len(chosen)):
        size = int64(0)
        for member in range(width):
            size += terms[chosen[clause], member] != NONE
        bits += _choice_bits(table, complexity, len(code.uncovered), size)
        for label in range(2 if size > 1 else 0):
            remaining = errors if label else correct
            for place in range(clause * width, clause * width + size):
                bits += _choice_bits(table, complexity, remaining, counts[place, label])
                remaining -= counts[place, label]
    return bits


@inner_kernel
def _stands_alone(terms: NDArray[np.int32], uncovered: Ints, parts: Parts, part: int) -> bool:
    """Whether its clauses are single tokens that no other pattern covers in its rows."""
    for at in range(parts.starts[part], parts.starts[part] + _size(parts.starts, part)):
        column = parts.columns[at]
        own = uncovered[terms[column, 0]] if part < len(terms) else parts.sole[at, 0]
        if own != parts.support[part] or (terms.shape[1] > 1 and terms[column, 1] != NONE):
            return False
    return True


@inner_kernel
def _gain(
    index: FeatureIndex, code: Coverage, parts: Parts, scratch: Scratch, candidate: Ints
) -> float:
    """What a candidate saves, but for the change in the number of patterns."""
    table, complexity, n = code.log_factorial, code.complexity, len(index.errors)
    left, right, support, errors = candidate
    chosen = scratch.columns[: _join(parts.starts, parts.columns, left, right, scratch.columns)]
    counts, (n_columns, width) = scratch.counts, index.terms.shape
    if _stands_alone(index.terms, code.uncovered, parts, left) and _stands_alone(
        index.terms, code.uncovered, parts, right
    ):
        _clear(counts, len(chosen) * width)
        for place in range(0, len(chosen) * width, width):
            counts[place, _IN_CORRECT], counts[place, _IN_ERRORS] = support - errors, errors
            # At whichever depth is asked for.
            counts[place, _UNCOVERED] = counts[place, _COVERED_ONCE] = support
    else:
        _count_tokens(index, code, scratch, chosen, int64(0))
    gain = parts.bits[left] - _pattern_bits(index.terms, code, chosen, counts)
    gain += 0.0 if right == NONE else parts.bits[right]
    for place in range(len(chosen) * width):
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
def list_contenders(
    terms: NDArray[np.int32],
    code: Coverage,
    parts: Parts,
    candidates: Candidates,
    for_count: Floats,
    contenders: Ints,
    bounds: Floats,
) -> int:
    """List the candidates that could save most, with the most that each could. Returns how many.

    A candidate whose tokens were touched gets a ceiling that needs no pass over its rows.
    `for_count` is the gain in the number of patterns, by how many a candidate replaces.
    """
    table, complexity = code.log_factorial, code.complexity
    n, n_columns, (listed, gains, exact) = len(code.starts) - 1, len(terms), candidates
    clause_bits = _choice_bits(table, complexity, len(code.uncovered), int64(1))
    best, n_contenders = TIE_BITS, 0
    for at in range(len(listed)):
        if gains[at] == -inf:
            continue
        left, right, support = listed[at, LEFT], listed[at, RIGHT], listed[at, SUPPORT]
        other = left if right == NONE else right
        if parts.changed[left] or parts.changed[other]:
            exact[at] = False
            if not (parts.alive[left] and parts.alive[other]):
                gains[at] = -inf
            elif right >= n_columns:
                gains[at] = inf
            else:
                ceiling = parts.bits[left] - _cover_bits(code, support, listed[at, ERRORS])
                for part in (left, right):
                    first = parts.starts[part]
                    for entry in range(first, first + _size(parts.starts, part)):
                        ceiling -= clause_bits
                        for member in range(terms.shape[1]):
                            token = terms[parts.columns[entry], member]
                            if token == NONE:
                                break
                            uncovered, freed = code.uncovered[token], parts.sole[entry, member]
                            ceiling += _most_saved(table, complexity, n, uncovered, freed, support)
                gains[at] = ceiling
        bound = gains[at] + for_count[(left >= n_columns) + (right >= n_columns)]
        if bound > best - TIE_BITS:
            contenders[n_contenders], bounds[n_contenders] = at, bound
            n_contenders += 1
            best = bound if exact[at] and bound > best else best
    return n_contenders


@kernel
def score_contenders(
    index: FeatureIndex,
    code: Coverage,
    parts: Parts,
    scratch: Scratch,
    candidates: Candidates,
    for_count: Floats,
    contenders: Ints,
    bounds: Floats,
    rows_allowed: int,
) -> int:
    """Make the falling `bounds` exact for as long as they could win, and return how many are.

    Having scored `rows_allowed` rows it returns NONE, and is to be called again.
    """
    n_columns, best, (listed, gains, exact) = len(index.terms), TIE_BITS, candidates
    for place in range(len(contenders)):
        at = contenders[place]
        if not exact[at]:
            if bounds[place] <= best - TIE_BITS:
                return place
            if rows_allowed <= 0:
                return NONE
            gains[at], exact[at] = _gain(index, code, parts, scratch, listed[at]), True
            rows_allowed -= listed[at, SUPPORT]
            n_parents = (listed[at, LEFT] >= n_columns) + (listed[at, RIGHT] >= n_columns)
            bounds[place] = gains[at] + for_count[n_parents]
        best = bounds[place] if bounds[place] > best else best
    return len(contenders)


@inner_kernel
def _most_saved(
    log_factorial: Floats, complexity: Floats, n: int, uncovered: int, freed: int, support: int
) -> float:
    """On one token's leftovers. Their cost is concave, so it is least at an end of the range."""
    return _leftover_bits(log_factorial, complexity, n, uncovered) - min(
        _leftover_bits(log_factorial, complexity, n, uncovered + freed),
        _leftover_bits(log_factorial, complexity, n, max(uncovered + freed - support, 0)),
    )


@kernel
def recount(
    index: FeatureIndex, code: Coverage, parts: Parts, scratch: Scratch, part: int, step: int
) -> None:
    """A `step` of 1 enters a pattern, -1 retires it, and 0 only updates what it alone covers."""
    first, width = parts.starts[part], index.terms.shape[1]
    own = parts.columns[first : parts.starts[part + 1]]
    _count_tokens(index, code, scratch, own, step)
    parts.alive[part] = step >= 0
    parts.bits[part] = _pattern_bits(index.terms, code, own, scratch.counts)
    for place in range(len(own) * width):
        sole = scratch.counts[place, _UNCOVERED if step else _COVERED_ONCE]
        parts.sole[first + place // width, place % width] = sole
