"""Tokens in a row, in order. They also make words of Chinese and Japanese characters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log2

import numpy as np
import regex
from numpy.typing import NDArray

from premise.core.conditions import Clause, Condition, Proposal
from premise.core.rows import Rows
from premise.errors import InputError

Ints = NDArray[np.integer]

_LONGEST_PROPOSED = 4
_LONGEST_WRITTEN = 8
_MOST_OF_A_LENGTH = 8_000
_MIN_SUPPORT = 5
_LEAST_BITS = 10.0
_NEARLY_ALWAYS = 0.9
_SAME_ROWS = 0.98
_TELLING = 0.25
"""A token may end a phrase that it was not found in if this share of its rows have the phrase."""
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc]\p{M}*"
_NEEDLESS_SPACE = regex.compile(rf"(?<={_UNSPACED}) (?={_UNSPACED})|(?<=\\) ")


@dataclass(frozen=True)
class Phrase(Condition):
    name = "phrase"
    tokens: tuple[str, ...]
    mark: str = ""
    """What stands before each token, where several texts were mined."""

    @classmethod
    def propose(cls, rows: Rows) -> list[Proposal]:
        """A phrase is named like a word, by pointing at it in a row, and then by its length."""
        if rows.sequences is None:
            return []
        bits = log2(max(rows.matrix.nnz, 1))
        return [
            Proposal(
                _phrase(rows, ids),
                found,
                max(bits - log2(len(found)), _LEAST_BITS - 2) + len(ids) + 1,
                joins=len(ids) == 2,
            )
            for ids, found in _frequent_phrases(rows)
        ]

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        holds = np.zeros(len(rows), bool)
        holds[_occurrences(rows, self.tokens)[1]] = True
        return holds

    def __str__(self) -> str:
        words = " ".join(token.removeprefix(self.mark) for token in self.tokens)
        shown = self.mark + _NEEDLESS_SPACE.sub("", words)
        if not shown.isprintable():
            return repr(shown)
        return f"'{shown}'" if any(character in "&|()<>" for character in shown) else shown

    @property
    def terms(self) -> tuple[str, ...]:
        return self.tokens

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        size = len(self.tokens)
        starts = (at for at in range(len(tokens)) if tuple(tokens[at : at + size]) == self.tokens)
        return sorted({start + step for start in starts for step in range(size)})


def as_written(
    conditions: tuple[Condition, ...], rows: Rows, covered: Ints
) -> tuple[Condition, ...]:
    """The pattern with each word grown into the phrase that nearly all its rows have it in."""
    support = np.bincount(rows.matrix.indices, minlength=len(rows.vocabulary))
    own = {term for each in conditions if _is_written(each) for term in each.terms}
    is_telling = support * _TELLING <= len(covered)
    is_telling[[rows.token_ids[term] for term in own]] = True
    least = max(_NEARLY_ALWAYS * len(covered), _MIN_SUPPORT)
    written: list[Condition] = []
    for condition in conditions:
        if _is_written(condition):
            if any(set(condition.terms) <= set(earlier.terms) for earlier in written):
                continue
            ids, covered = _grow(rows, condition.terms, covered, least, is_telling)
            if len(ids) > len(condition.terms):
                condition = _phrase(rows, ids)
                written = [each for each in written if not set(each.terms) <= set(condition.terms)]
        written.append(condition)
    return tuple(written)


def _is_written(condition: Condition) -> bool:
    return isinstance(condition, Phrase) or (
        isinstance(condition, Clause) and len(condition.tokens) == 1
    )


def _grow(
    rows: Rows, tokens: Sequence[str], covered: Ints, least: float, is_telling: NDArray[np.bool_]
) -> tuple[list[int], Ints]:
    """The longest phrase around `tokens` in `least` of the covered rows, and those rows.

    It begins and ends in a telling token, so that `how many` does not become `how many of the`.
    """
    assert rows.sequences is not None
    ids, origin = [rows.token_ids[token] for token in tokens], _origins(rows)
    starts, owners = _occurrences(rows, tokens)
    inside, ends = np.isin(owners, covered), rows.lengths.cumsum()
    best = ids, starts[inside], owners[inside]
    for rightward in True, False:
        ids, starts, owners = best
        while len(ids) < _LONGEST_WRITTEN and origin[ids[0]] >= 0:
            beside = starts + len(ids) if rightward else starts - 1
            within = (beside < ends[owners]) & (beside >= ends[owners] - rows.lengths[owners])
            neighbours = np.where(within, rows.sequences[beside * within], -1)
            token = int(np.bincount(neighbours + 1).argmax()) - 1
            starts, owners = starts[neighbours == token], owners[neighbours == token]
            if token < 0 or origin[token] != origin[ids[0]] or len(np.unique(owners)) < least:
                break
            ids, starts = ([*ids, token], starts) if rightward else ([token, *ids], starts - 1)
            if is_telling[token]:
                best = ids, starts, owners
    return best[0], np.unique(best[2])


def _occurrences(rows: Rows, tokens: Sequence[str]) -> tuple[Ints, Ints]:
    """Where in the rows' sequences the phrase starts, and in which rows."""
    if rows.sequences is None:
        raise InputError("a pattern has a phrase, but these rows have no word order; give texts")
    ids = [rows.token_ids.get(token, -1) for token in tokens]
    ends = rows.lengths.cumsum()
    starts = np.flatnonzero(rows.sequences == ids[0])
    owners = np.searchsorted(ends, starts, "right")
    kept = starts + len(ids) <= ends[owners]
    for step, token in enumerate(ids[1:], 1):
        kept[kept] = rows.sequences[starts[kept] + step] == token
    return starts[kept], owners[kept]


def _frequent_phrases(rows: Rows) -> Iterator[tuple[list[int], Ints]]:
    """Each phrase's token ids and rows, unless it has nearly the rows of one of its parts."""
    tokens, n_tokens = rows.sequences, len(rows.vocabulary)
    assert tokens is not None
    owners, origin = np.repeat(np.arange(len(rows), dtype=np.int32), rows.lengths), _origins(rows)
    word_support = np.bincount(rows.matrix.indices, minlength=n_tokens)
    is_usable = (word_support >= _MIN_SUPPORT) & (origin >= 0)
    # For each place: whether the next token may follow, and the phrase so far that starts there.
    goes_on = np.append(owners[1:] == owners[:-1], False)[: len(tokens)]
    goes_on[:-1] &= is_usable[tokens[1:]] & (origin[tokens[1:]] == origin[tokens[:-1]])
    shorter, shorter_support = np.where(is_usable[tokens], tokens, -1), word_support
    for length in range(2, _LONGEST_PROPOSED + 1):
        starts = np.flatnonzero((shorter[:-1] >= 0) & (shorter[1:] >= 0)).astype(np.int32)
        starts = starts[goes_on[starts + (length - 2)]]
        keys = shorter[starts].astype(np.int64) * n_tokens + tokens[starts + (length - 1)]
        order = np.argsort(keys, kind="stable")
        starts, is_first = starts[order], np.diff(keys[order], prepend=-1) > 0
        del keys, order
        phrase = is_first.cumsum(dtype=np.int32) - 1
        is_new_row = is_first | (np.diff(owners[starts], prepend=-1) != 0)
        support, examples = np.bincount(phrase[is_new_row]), starts[is_first]
        found, bounds = owners[starts[is_new_row]], np.append(0, support.cumsum())
        frequent = np.flatnonzero(support >= _MIN_SUPPORT)
        frequent = frequent[np.argsort(-support[frequent], kind="stable")[:_MOST_OF_A_LENGTH]]
        parts = shorter_support[shorter[examples[frequent, None] + [0, 1]]].min(axis=1)
        for each in frequent[support[frequent] < _SAME_ROWS * parts].tolist():
            ids = tokens[examples[each] : examples[each] + length].tolist()
            yield ids, found[bounds[each] : bounds[each + 1]]
        kept = np.isin(phrase, frequent)
        shorter, shorter_support = np.full(len(tokens), -1, np.int32), support
        shorter[starts[kept]] = phrase[kept]


def _origins(rows: Rows) -> NDArray[np.int8]:
    """For each token, the number of its text column; -1 for a category."""
    origin = rows.is_word.astype(np.int8) - 1
    if rows.columns and len(worded := rows.columns.worded) > 1:
        for token in np.flatnonzero(rows.is_word).tolist():
            origin[token] = worded.index(rows.columns.unmark(rows.vocabulary[token])[0])
    return origin


def _phrase(rows: Rows, ids: Sequence[int]) -> Phrase:
    tokens = tuple(rows.vocabulary[token] for token in ids)
    if rows.columns and len(rows.columns.worded) > 1:
        return Phrase(tokens, rows.columns.marks[rows.columns.unmark(tokens[0])[0]])
    return Phrase(tokens)
