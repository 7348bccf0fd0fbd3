"""The compiled steps of the paper's search: covers, Fisher's test, code lengths and gains.

They call each other, and numba's cache watches only the defining file, so they share this one.
A *part* is a column or a pattern, and a candidate joins two parts or is one column alone.
"""

from heapq import heapify, heappop
from math import exp, inf, lgamma, log, log2
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from premise._jit import kernel
from premise.mining.index import Columns, fetch_ahead

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

NONE = -1
TIE_BITS = 1e-6
"""Gains this close count as equal, so that rounding never decides between candidates."""


class Code(NamedTuple):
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
def cover(columns: Columns, chosen: Ints) -> NDArray[np.uint32]:
    """The rows where all chosen columns hold: the rarest one's, sifted through the others."""
    rarest = 0
    for column in chosen:
        rarest = max(rarest, column)
    rows = columns.rows[columns.starts[rarest] : columns.starts[rarest + 1]].copy()
    size = len(rows)
    for column in chosen:
        if column == rarest:
            continue
        kept = 0
        if column < len(columns.bitsets):
            for row in rows[:size]:
                rows[kept] = row
                kept += (columns.bitsets[column, row >> 3] >> (row & 7)) & 1
        else:
            at, last = columns.starts[column], columns.starts[column + 1] - 1
            for row in rows[:size]:
                while at < last and columns.rows[at] < row:
                    at += 1
                rows[kept] = row
                kept += columns.rows[at] == row
        size = kept
    return rows[:size]


@kernel
def log_factorials(n: int) -> Floats:
    """In bits, for 0 to n."""
    table = np.empty(n + 1)
    for k in range(n + 1):
        table[k] = lgamma(k + 1.0) / log(2.0)
    return table


@kernel
def _binomial_bits(log_factorial: Floats, n: int, k: int) -> float:
    return log_factorial[n] - log_factorial[k] - log_factorial[n - k]


@kernel
def fisher_p(
    log_factorial: Floats, n: int, n_errors: int, support: int, errors: int, enough: float
) -> float:
    """The hypergeometric tail on the side that the counts lean to, summed only up to `enough`."""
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
def all_leftover_bits(code: Code) -> float:
    bits = 0.0
    for count in code.uncovered:
        bits += _leftover_bits(code.log_factorial, code.complexity, len(code.starts) - 1, count)
    return bits


@kernel
def _cover_bits(code: Code, support: int, errors: int) -> float:
    table, complexity, n_correct = (
        code.log_factorial,
        code.complexity,
        len(code.starts) - 1 - code.n_errors,
    )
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
def _shares_a_token(tokens: NDArray[np.int32], chosen: Ints, column: int) -> bool:
    for other in chosen:
        for i in range(tokens.shape[1]):
            for j in range(tokens.shape[1]):
                if tokens[column, i] == tokens[other, j] != NONE:
                    return True
    return False


@kernel
def propose(
    columns: Columns,
    code: Code,
    parts: Parts,
    min_overlap: float,
    alpha: float,
    start: int,
    stop: int,
) -> Ints:
    """Rows of (left, right, support, errors): these parts' candidates with earlier parts."""
    n, n_columns = len(columns.errors), len(columns.tokens)
    joint = np.zeros(n_columns, np.int64)  # rows in the low half, errors in the high: one addition
    met = np.empty(n_columns + 1, np.uint32)
    found = [(NONE, NONE, 0, 0)]
    for part in range(start, stop):
        own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
        n_met, own_errors = 0, 0
        covered = cover(columns, own)
        for place, row in enumerate(covered):
            fetch_ahead(columns.row_starts, columns.in_row, covered, place)
            own_errors += columns.errors[row]
            step = 1 + (int64(columns.errors[row]) << 32)
            for at in range(columns.row_starts[row], columns.row_starts[row + 1]):
                column = columns.in_row[np.uint64(at)]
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
            if support > enough and not _shares_a_token(columns.tokens, own, int64(column)):
                found.append((part, int64(column), support, joint[column] >> 32))
        for other in range(n_columns, part):
            enough = min_overlap * min(parts.support[part], parts.support[other])
            possible = parts.alive[other]
            for at in range(parts.starts[other], parts.starts[other + 1]):
                possible &= joint[parts.columns[at]] & 0xFFFFFFFF > enough
            if possible:
                both = joined(parts, part, other)
                for column in both[len(own) :]:
                    possible &= not _shares_a_token(columns.tokens, own, column)
                rows = cover(columns, both)
                if possible and len(rows) > enough:
                    found.append((part, other, len(rows), _count_errors(columns.errors, rows)))
        for column in met[:n_met]:
            joint[column] = 0

        kept = first
        for at in range(first, len(found)):
            found[kept] = found[at]
            p = fisher_p(code.log_factorial, n, code.n_errors, found[at][2], found[at][3], alpha)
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
def _census(columns: Columns, code: Code, chosen: Ints, step: int) -> Ints:
    """Count each token's occurrences in a pattern's rows, and add `step` to their depth.

    A row for each place in `columns.tokens[chosen]`: the occurrences in correct rows and in
    errors, then those that had depth 0, 1 and more.
    """
    width = columns.tokens.shape[1]
    counts = np.zeros((len(chosen) * width, 5), np.int64)
    for place in range(len(counts)):
        code.place[columns.tokens[chosen[place // width], place % width]] = place
    for row in cover(columns, chosen):
        label = int64(columns.errors[row])
        for at in range(code.starts[row], code.starts[row + 1]):
            token = code.tokens[np.uint64(at)]
            place = code.place[token]
            if place != NONE:
                depth = code.depth[at]
                counts[place, label] += 1
                counts[place, 2 + min(depth, 2)] += 1
                if step:
                    code.depth[at] += step
                    code.uncovered[token] += int64(depth + step == 0) - int64(depth == 0)
    for place in range(len(counts)):
        code.place[columns.tokens[chosen[place // width], place % width]] = NONE
    return counts


@kernel
def _pattern_bits(columns: Columns, code: Code, chosen: Ints, counts: Ints) -> float:
    """Naming a pattern, its rows, and which token of a clause each row has."""
    table, complexity, width = code.log_factorial, code.complexity, columns.tokens.shape[1]
    correct, errors = 0, 0
    for member in range(width):
        correct += counts[member, 0]
        errors += counts[member, 1]
    bits = integer_bits(len(chosen)) + _cover_bits(code, correct + errors, errors)
    for clause, column in enumerate(chosen):
        size = 0
        for token in columns.tokens[column]:
            size += token != NONE
        bits += _choice_bits(table, complexity, len(code.uncovered), size)
        if size > 1:
            for label, remaining in enumerate((correct, errors)):
                for place in range(clause * width, clause * width + size):
                    bits += _choice_bits(table, complexity, remaining, counts[place, label])
                    remaining -= counts[place, label]
    return bits


@kernel
def _stands_alone(columns: Columns, code: Code, parts: Parts, part: int) -> bool:
    """Whether its clauses are single tokens that no other pattern covers in its rows."""
    for at in range(parts.starts[part], parts.starts[part] + _size(parts.starts, part)):
        members = columns.tokens[parts.columns[at]]
        own = code.uncovered[members[0]] if part < len(columns.tokens) else parts.sole[at, 0]
        if own != parts.support[part] or (len(members) > 1 and members[1] != NONE):
            return False
    return True


@kernel
def _gain(columns: Columns, code: Code, parts: Parts, candidate: Ints) -> float:
    """What a candidate saves, but for the change in the number of patterns."""
    table, complexity, n = code.log_factorial, code.complexity, len(columns.errors)
    left, right, support, errors = candidate
    chosen, (n_columns, width) = joined(parts, left, right), columns.tokens.shape
    if _stands_alone(columns, code, parts, left) and _stands_alone(columns, code, parts, right):
        counts = np.zeros((len(chosen) * width, 5), np.int64)
        for place in range(0, len(counts), width):
            counts[place, 0], counts[place, 1] = support - errors, errors
            counts[place, 2] = counts[place, 3] = support  # at whichever depth is asked for
    else:
        counts = _census(columns, code, chosen, int64(0))
    gain = parts.bits[left] - _pattern_bits(columns, code, chosen, counts)
    gain += 0.0 if right == NONE else parts.bits[right]
    for place in range(len(counts)):
        clause, member = place // width, place % width
        token = columns.tokens[chosen[clause], member]
        if token == NONE:
            continue
        # The parents give back what they alone covered; the candidate takes what then lies bare.
        bare, n_parents = code.uncovered[token], 0
        if left >= n_columns and clause < _size(parts.starts, left):
            bare, n_parents = bare + parts.sole[parts.starts[left] + clause, member], 1
        if right >= n_columns:
            for at in range(parts.starts[right], parts.starts[right + 1]):
                if parts.columns[at] == chosen[clause]:
                    bare, n_parents = bare + parts.sole[at, member], n_parents + 1
        bare -= counts[place, 2 + n_parents] if n_parents < 2 else 0
        gain += _leftover_bits(table, complexity, n, code.uncovered[token])
        gain -= _leftover_bits(table, complexity, n, bare)
    return gain


@kernel
def choose(
    columns: Columns,
    code: Code,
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
    n, n_columns = len(columns.errors), len(columns.tokens)
    for_count = np.empty(3)  # by the number of patterns that the candidate replaces
    for n_parents in range(3):
        after = max(n_patterns + 1 - n_parents, 0)
        for_count[n_parents] = integer_bits(n_patterns) - integer_bits(after)
    clause_bits = _choice_bits(table, complexity, len(code.uncovered), int64(1))

    best, hopes, scored = TIE_BITS, [(0.0, NONE)], [(0.0, NONE)]
    for at in range(len(candidates)):
        if gains[at] == -inf:
            continue
        left, right, support = candidates[at, 0], candidates[at, 1], candidates[at, 2]
        other = left if right == NONE else right
        if parts.changed[left] or parts.changed[other]:
            exact[at] = False
            if not (parts.alive[left] and parts.alive[other]):
                gains[at] = -inf
            elif right >= n_columns:
                gains[at] = inf
            else:
                ceiling = parts.bits[left] - _cover_bits(code, support, candidates[at, 3])
                for part in (left, right):
                    first = parts.starts[part]
                    for entry in range(first, first + _size(parts.starts, part)):
                        ceiling -= clause_bits
                        for member in range(columns.tokens.shape[1]):
                            token = columns.tokens[parts.columns[entry], member]
                            if token == NONE:
                                break
                            bare, freed = code.uncovered[token], parts.sole[entry, member]
                            ceiling += _most_saved(table, complexity, n, bare, freed, support)
                gains[at] = ceiling
        hope = gains[at] + for_count[(left >= n_columns) + (right >= n_columns)]
        if hope > best - TIE_BITS:
            if exact[at]:
                scored.append((hope, at))
                best = max(best, hope)
            else:
                hopes.append((-hope, at))

    parts.changed[:] = False

    heapify(hopes)
    while hopes and -hopes[0][0] > best - TIE_BITS:
        if rows_allowed <= 0:
            return np.empty(0, np.int64), inf
        at = heappop(hopes)[1]
        left, right = candidates[at, 0], candidates[at, 1]
        gains[at], exact[at] = _gain(columns, code, parts, candidates[at]), True
        rows_allowed -= candidates[at, 2]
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
                for column in joined(parts, candidates[at, 0], candidates[at, 1]):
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
    log_factorial: Floats, complexity: Floats, n: int, bare: int, freed: int, support: int
) -> float:
    """On one token's leftovers. Their cost is concave, so it is least at an end of the range."""
    return _leftover_bits(log_factorial, complexity, n, bare) - min(
        _leftover_bits(log_factorial, complexity, n, bare + freed),
        _leftover_bits(log_factorial, complexity, n, max(bare + freed - support, 0)),
    )


@kernel
def apply(columns: Columns, code: Code, parts: Parts, new: int, left: int, right: int) -> None:
    """Enter the pattern `new`, whose columns are in place, and retire its parents."""
    n_columns, width = columns.tokens.shape
    touched = np.zeros(len(code.place), np.bool_)
    for part in (left, right, new):
        if part >= n_columns:
            own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
            counts = _census(columns, code, own, int64(1 if part == new else -1))
            parts.alive[part] = part == new
            parts.bits[part] = _pattern_bits(columns, code, own, counts)
            for place in range(len(counts)):
                token = columns.tokens[own[place // width], place % width]
                touched[token] = token != NONE
                parts.sole[parts.starts[part] + place // width, place % width] = counts[place, 2]
    for part in range(new + 1):
        changed = False
        for at in range(parts.starts[part], parts.starts[part + 1]):
            for member in range(width):
                changed |= touched[columns.tokens[parts.columns[at], member]]
        parts.changed[part] = changed
        if changed and n_columns <= part < new and parts.alive[part]:
            own = parts.columns[parts.starts[part] : parts.starts[part + 1]]
            counts = _census(columns, code, own, int64(0))
            for place in range(len(counts)):
                parts.sole[parts.starts[part] + place // width, place % width] = counts[place, 3]
