"""Word classes: sets of words of like meaning, such as the colours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import log2

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.conditions.lexicon import (
    GRAMMAR_WORDS,
    MAX_SHARE_OF_ROWS,
    MIN_ROWS,
    Lexicon,
    read_lexicons,
)
from premise.core.conditions import Proposal
from premise.core.rows import Rows
from premise.core.syntax import format_token, in_column
from premise.core.words import TextCondition, list_quoted
from premise.errors import InputError

_Candidate = tuple["WordClass", NDArray[np.int32], float]
"""A class, its rows and its votes."""

_MAX_WORDS = 3_000
_MIN_SHARE_OF_ROWS = 0.005
_MAX_SHARE_OF_ONE_TOKEN = 0.85
_MAX_TOTAL_ROWS = 12_000_000
_KIND_BITS = 3.5
_SHOWN = 4
_TERMS = 3


@dataclass(frozen=True)
class WordClass(TextCondition):
    """True where any of the tokens occurs. They are listed from the most frequent down."""

    name = "class"
    tokens: tuple[str, ...]
    column: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.tokens:
            raise InputError("the class is empty; give it at least one token")

    @classmethod
    def propose(cls, rows: Rows) -> list[Proposal]:
        """Each is priced by its share of the votes."""
        found = list(_that_fit(read_lexicons(rows, _MAX_WORDS, without=GRAMMAR_WORDS)))
        total = sum(votes for _, _, votes in found)
        # A row has dozens of them, too many to try in pairs. One that nearly pays may still grow.
        return [
            Proposal(each, own, log2(total / votes) + _KIND_BITS, joins=False)
            for each, own, votes in found
        ]

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return rows.tokens(self.column).count(self.tokens) > 0

    def __str__(self) -> str:
        if len(self.tokens) <= _SHOWN + 1:
            return in_column(self.column, f"({' | '.join(map(format_token, self.tokens))})")
        by_spelling: dict[str, str] = {}
        for word in self.tokens:
            by_spelling.setdefault(word.lower(), word)
        shown = " | ".join(map(format_token, list(by_spelling.values())[:_SHOWN]))
        return in_column(self.column, f"({shown} ...)")

    def describe(self) -> str:
        return f"{self.subject} has any of {list_quoted(self.tokens)}"

    def describe_negation(self) -> str:
        return f"{self.subject} has none of {list_quoted(self.tokens)}"

    @property
    def terms(self) -> tuple[str, ...]:
        return self.marked(self.tokens[:_TERMS])  # the search's tables are as wide as the longest

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        return [place for place, token in enumerate(tokens) if token in self.tokens]


def _that_fit(lexicons: Sequence[Lexicon]) -> Iterator[_Candidate]:
    """The first classes, as many as memory allows."""
    room = _MAX_TOTAL_ROWS
    for lexicon in lexicons:
        for candidate in _classes(lexicon, room):
            if (room := room - len(candidate[1])) < 0:
                return
            yield candidate


def _classes(lexicon: Lexicon, room: int) -> Iterator[_Candidate]:
    """Those that say more than their most frequent token does, until `room` rows are exceeded."""
    from premise.conditions.word_sets import distinct_sets, rows_with_any  # numba is slow to import

    if not lexicon.words:
        return
    tokens, n_rows = lexicon.tokens, len(lexicon.tokens)
    ids = np.fromiter(chain.from_iterable(lexicon.spellings), np.int64)
    owners = np.repeat(np.arange(len(lexicon.words)), list(map(len, lexicon.spellings)))
    counts = np.bincount(owners, tokens.support[ids]).astype(np.int64)
    sets, votes = distinct_sets(lexicon.vectors, counts, max(MIN_ROWS, _MIN_SHARE_OF_ROWS * n_rows))

    order = np.argsort(-tokens.support[ids], kind="stable")
    spelling = csr_array((np.ones(len(ids), bool), (owners[order], np.arange(len(ids)))))
    spelt = (sets @ spelling).sorted_indices()
    ids, bounds = ids[order][spelt.indices], spelt.indptr.astype(np.int64)
    least = tokens.support[ids[bounds[:-1]]] / _MAX_SHARE_OF_ONE_TOKEN
    found = rows_with_any(tokens, ids, bounds, least, MAX_SHARE_OF_ROWS * n_rows, room)
    words = tuple(np.array(tokens.vocabulary, object)[ids].tolist())
    for rows, (start, stop), own in zip(found, pairwise(bounds.tolist()), votes, strict=False):
        if len(rows):
            yield WordClass(words[start:stop], lexicon.column), rows, float(own)
