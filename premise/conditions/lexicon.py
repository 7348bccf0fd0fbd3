"""The English words of some rows, with their vectors: what classes and topics are made of."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from math import log2

import numpy as np
from numpy.typing import NDArray

from premise.core.conditions import Condition, Proposal, Unavailable
from premise.core.rows import Rows
from premise.models.embedding import embed, is_known

GRAMMAR_WORDS = frozenset(
    """a about am an and are as at be been being but by can could did do does for from had has have
    having if in into is it its me my of on or our shall should so than that the their them then
    there these they this those to us was we were will with would you your may might must
    how what when where which who whom whose why whats wheres""".split()  # noqa: SIM905
)
"""A set of these holds in most long texts, so it would be length in disguise."""

MIN_ROWS = 12
MAX_SHARE_OF_ROWS = 0.6

Candidate = tuple[Condition, NDArray[np.int32], float]
"""A condition, its rows and its votes: how often the clustering arrived at it."""

_MAX_TOKENS = 50_000
_MAX_TOTAL_ROWS = 20_000_000
_KIND_BITS = 3.5
_STEPS = 256
_NAMES = "May", "US"  # not the grammar words that they spell
_MIN_KNOWN_SHARE = 0.7


@dataclass(frozen=True)
class Lexicon:
    """A word stands for its spellings in upper and lower case within one column."""

    words: list[str]
    """In lower case, from the most frequent down."""
    columns: NDArray[np.str_]
    spellings: list[list[int]]
    """Each word's token ids, from the most frequent down."""
    token_support: NDArray[np.int64]
    vectors: NDArray[np.float32]
    """Zeros for a word that the model lacks."""


def read_lexicon(rows: Rows, limit: int, without: Collection[str]) -> Lexicon:
    """The `limit` most frequent words of the columns that are in English."""
    support = np.bincount(rows.matrix.indices, minlength=len(rows.vocabulary))
    count = support.tolist()
    # Ties go by spelling, since a file may number its tokens as it meets them.
    by_count = sorted((-count[i], rows.vocabulary[i], i) for i in np.flatnonzero(support).tolist())
    marked = rows.columns if rows.columns and rows.columns.marks else None
    counts: defaultdict[tuple[str, str], int] = defaultdict(int)
    spellings = defaultdict(list)
    for _, token, index in by_count[:_MAX_TOKENS]:
        column, token = marked.unmark(token) if marked else ("", token)
        # A lone Latin letter is a variable or an initial; a lone Chinese one is a word.
        is_word = token.isalpha() and (len(token) > 1 or not token.isascii())
        if is_word and not (marked and column in marked.category):
            word = token.lower()
            counts[word, column] += count[index]
            if word not in without or token in _NAMES:
                spellings[word, column].append(index)
    english = _english_columns(counts)
    usable = {key: ids for key, ids in spellings.items() if key[1] in english}
    kept = sorted(usable, key=lambda key: -sum(map(count.__getitem__, usable[key])))[:limit]
    words = [word for word, _ in kept]
    return Lexicon(
        words=words,
        columns=np.array([column for _, column in kept], str),
        spellings=[usable[key] for key in kept],
        token_support=support,
        vectors=embed(words) if words else np.zeros((0, 1), np.float32),
    )


def _english_columns(counts: Mapping[tuple[str, str], int]) -> set[str]:
    """Those where the model knows most of the running words."""
    total: Counter[str] = Counter()
    known: Counter[str] = Counter()
    for (word, column), count in counts.items():
        total[column] += count
        if is_known(word):
            known[column] += count
    english = {column for column in total if known[column] >= _MIN_KNOWN_SHARE * total[column]}
    if total and not english:
        raise Unavailable(
            f"they need English, and only {known.total() / total.total():.0%} of these texts' "
            "words are in the English vocabulary"
        )
    return english


def total_weight(rows: Rows, weights: Mapping[str, int]) -> NDArray[np.int64]:
    """For each row, the sum over its distinct tokens."""
    by_id = np.zeros(len(rows.vocabulary), np.int64)
    for token, weight in weights.items():
        if token in rows.token_ids:
            by_id[rows.token_ids[token]] = weight
    return rows.matrix @ by_id


def directions(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each row at length one; zeros stay zeros."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))


def cosines(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Of all pairs. Rounding first makes every sum exact, so threads change nothing."""
    rounded = np.rint(_STEPS * directions(vectors)) / _STEPS
    return np.matmul(rounded, rounded.T, dtype=np.float32)


def price_by_votes(candidates: Iterable[Candidate]) -> list[Proposal]:
    """The first candidates, as many as memory allows, each priced by its share of the votes."""
    kept, n_rows = [], 0
    for candidate in candidates:
        n_rows += len(candidate[1])
        if n_rows > _MAX_TOTAL_ROWS:
            break
        kept.append(candidate)
    total = sum(votes for _, _, votes in kept)
    # A row has dozens of them, too many to try in pairs. One that nearly pays may still grow.
    return [
        Proposal(each, rows, log2(total / votes) + _KIND_BITS, joins=False)
        for each, rows, votes in kept
    ]
