"""Sets of words whose vectors lie together, and the rows that hold any word of a set."""

from typing import NamedTuple

import numpy as np
from numba import float32, uint64
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise._jit import kernel, trailing_zeros
from premise.conditions.lexicon import cosines
from premise.core.tokens import Tokens

Ids = NDArray[np.int32]
Ints = NDArray[np.int64]
Singles = NDArray[np.float32]

_MAX_SEEDS = 1_000
_POOL = 200
"""A set grows within this many words around its seed."""
_MAX_MEMBERS = 60
_MAX_SETS = 2_500

_MIN_COSINE = 0.2
"""A new member's mean cosine with the others."""
_EXTRA_COSINE = 0.3
"""The mean cosine within a set of n words exceeds `_MIN_COSINE` by this over the root of n."""
_SPELLINGS_COSINE = 0.55
"""Stands for the cosine of `red` and `Red`, which the model does not tell apart."""
_LEAST_VOTE = 0.02
_CORE_SHARE = 0.9


class _Grown(NamedTuple):
    """Seeds x steps. A set is a seed's members up to a step."""

    members: Ints
    coherence: NDArray[np.float64]
    """The mean cosine within the set; 0 for the steps that it did not reach."""
    cores: NDArray[np.uint64]
    """A hash of the set's frequent members."""


def distinct_sets(
    vectors: Singles, counts: Ints, min_count: float
) -> tuple[csr_array, NDArray[np.float64]]:
    """Sets x words, the best set first, and their votes. `counts` are the words', and fall.

    Each seed votes for the sets that it grows into, by how much tighter they are than they must
    be. So a set with clear edges, which many seeds reach, gets many votes.
    """
    members, coherence, cores = _grow(vectors, counts)
    margins = coherence - _MIN_COSINE - _EXTRA_COSINE / np.sqrt(np.arange(_MAX_MEMBERS) + 1)
    steps, seeds = np.nonzero(((margins > 0) & (counts[members].cumsum(axis=1) >= min_count)).T)
    margins = margins[seeds, steps]
    # Sets with the same frequent members hold in nearly the same rows; the tightest stands in.
    core = _numbered_as_met(cores[seeds, steps])
    order = np.lexsort((margins, core))
    tightest = order[np.diff(core[order], append=-1) != 0]
    ballot = _numbered_as_met(core * _MAX_SEEDS + seeds)
    votes, voted_for = np.zeros(len(ballot)), np.zeros(len(ballot), int)
    np.maximum.at(votes, ballot, _LEAST_VOTE + margins)
    voted_for[ballot] = core
    totals = np.bincount(voted_for, votes).astype(float)
    # Variants of one set wait their turn, lest they crowd the other sets out.
    seeds, steps, ranked = seeds[tightest], steps[tightest], np.argsort(-totals, kind="stable")
    heads = np.minimum.accumulate(members, axis=1)[seeds, steps][ranked]
    by_head, turn = np.argsort(heads, kind="stable"), np.empty(len(heads), int)
    turn[by_head] = np.arange(len(heads)) - np.searchsorted(heads[by_head], heads[by_head]) + 1
    best = ranked[np.argsort(-totals[ranked] / turn, kind="stable")[:_MAX_SETS]]
    words = members[seeds[best]][np.arange(_MAX_MEMBERS) <= steps[best, None]]
    layout = np.ones(len(words), bool), words, np.append(0, np.cumsum(steps[best] + 1))
    return csr_array(layout, (len(best), len(counts))), totals[best]


def _numbered_as_met(keys: NDArray[np.integer]) -> NDArray[np.intp]:
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[which]


def _grow(vectors: Singles, counts: Ints) -> _Grown:
    """Add to each seed the word nearest to its set's members, for as long as one is near."""
    nearness, n_words = cosines(vectors), len(vectors)
    np.fill_diagonal(nearness, -np.inf)
    rank = max(n_words - _POOL, 0)
    farthest = np.partition(nearness[:_MAX_SEEDS], rank)[:, rank].copy()
    grown = _Grown(*(np.zeros((len(farthest), _MAX_MEMBERS), kind) for kind in ("i8", "f8", "u8")))
    _add_members(nearness, farthest, grown, np.empty(n_words, "u4"), np.empty(n_words, "f4"))
    keys = np.random.default_rng(0).integers(2**63, size=n_words, dtype=np.uint64)
    _hash_cores(grown, counts, keys, np.empty(_MAX_MEMBERS, np.int64))
    return grown


@kernel
def _add_members(
    nearness: Singles, farthest: Singles, grown: _Grown, pool: NDArray[np.uint32], summed: Singles
) -> None:
    """`summed` has each word's cosines with the members, for the `pool` of words near the seed."""
    for seed in range(len(farthest)):
        n_pool, nearest, within = uint64(0), seed, 0.0
        for word in range(len(nearness)):
            pool[n_pool], summed[n_pool] = word, 0
            n_pool += uint64(nearness[seed, word] >= farthest[seed])
        grown.members[seed, 0], grown.coherence[seed, 0] = seed, _SPELLINGS_COSINE
        for size in range(1, _MAX_MEMBERS):
            newest, gain = nearness[nearest], float32(-1)
            for place in range(n_pool):
                summed[place] += newest[pool[place]]
            for place in range(n_pool):
                if summed[place] > gain:
                    nearest, gain = pool[place], summed[place]
            if gain < float32(_MIN_COSINE * size):
                break
            within += gain
            grown.members[seed, size] = nearest
            grown.coherence[seed, size] = within / (size * (size + 1) / 2)


@kernel
def _hash_cores(grown: _Grown, counts: Ints, keys: NDArray[np.uint64], ranked: Ints) -> None:
    """`ranked` has the members so far, from the most frequent down."""
    for seed in range(len(grown.members)):
        total = 0
        for step in range(_MAX_MEMBERS):
            if not grown.coherence[seed, step]:
                break
            word, place = grown.members[seed, step], step
            while place and ranked[place - 1] > word:
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = word
            total += counts[word]
            running, place = 0, 0
            while running < _CORE_SHARE * total:
                running += counts[ranked[place]]
                grown.cores[seed, step] += keys[ranked[place]]
                place += 1


def rows_with_any(
    tokens: Tokens, ids: Ints, bounds: Ints, least: NDArray[np.float64], most: float, room: int
) -> list[Ids]:
    """The rows of the sets `ids[bounds[i]:bounds[i + 1]]`, until they are more than `room`.

    A set with under its `least` or over `most` rows gets none.
    """
    starts, rows = tokens.by_token.indptr.astype(np.int64), tokens.by_token.indices
    found, ends = np.empty(room + len(tokens), np.int32), np.zeros(len(bounds), np.int64)
    bits = np.zeros(len(tokens) // 64 + 1, np.uint64)
    n_sets = _unite(starts, rows, ids, bounds, least, most, room, bits, found, ends)
    return list(map(found.__getitem__, map(slice, ends.tolist(), ends[1 : n_sets + 1].tolist())))


@kernel
def _unite(
    starts: Ints,
    rows: Ids,
    ids: Ints,
    bounds: Ints,
    least: NDArray[np.float64],
    most: float,
    room: int,
    bits: NDArray[np.uint64],
    found: Ids,
    ends: Ints,
) -> int:
    for each in range(len(least)):
        for token in ids[bounds[each] : bounds[each + 1]]:
            for row in rows[starts[token] : starts[token + 1]]:
                bits[uint64(row) >> uint64(6)] |= uint64(1) << uint64(row & 63)
        end = ends[each]
        for block in range(len(bits)):
            left, bits[block] = bits[block], 0
            while left:
                found[uint64(end)] = 64 * block + trailing_zeros(left)
                left &= left - uint64(1)
                end += 1
        ends[each + 1] = end if least[each] <= end - ends[each] <= most else ends[each]
        if ends[each + 1] > room:
            return each + 1
    return len(least)
