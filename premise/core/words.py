"""Conditions on single words: that a text has one, exactly one of several, or lacks one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from premise.core.bag import ALL_WORDS
from premise.core.column import fold_name
from premise.core.conditions import Condition, Proposal
from premise.core.kinds import TextColumn
from premise.core.rows import Rows
from premise.core.syntax import Written, format_token, in_column, quote
from premise.core.values import Value
from premise.errors import InputError

_LEAST_SHARE = 0.25
_MOST_ABSENCES = 12
_ABSENCE_BITS = 9.5
"""A little above a common word's, since alone it says the same."""


class TextCondition(Condition):
    """A condition on the text `column`, which is empty for the one text among the inputs."""

    column: str

    @property
    def needs(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def subject(self) -> str:
        """How a description names the text."""
        return "the text" if self.column in ("", ALL_WORDS) else self.column

    def marked(self, tokens: Iterable[str]) -> tuple[str, ...]:
        """Tokens of its text by their names in `Rows.vocabulary`."""
        if self.column in ("", ALL_WORDS):
            return tuple(tokens)
        mark = f"{fold_name(self.column)}:"
        return tuple(mark + token for token in tokens)


@dataclass(frozen=True)
class Clause(TextCondition):
    """A word, or exactly one of several. The searches have these without a proposal."""

    name = "clause"
    tokens: tuple[str, ...]
    column: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.tokens:
            raise InputError("the clause is empty; give it at least one token")

    @classmethod
    def parse(cls, written: Written, rows: Rows, column: str) -> Condition | None:
        """Reads `(a xor b)`. A word alone is read as a phrase of one token."""
        inside = written.inside
        if not (inside and inside.is_plain and len(inside) > 1 and len(inside) % 2):
            return None
        if not all(each.is_word("xor") for each in inside.lexemes[1::2]):
            return None
        label = rows.text_label(column)
        members = [read_tokens(inside[at : at + 1], rows, label) for at in range(0, len(inside), 2)]
        if any(len(tokens) != 1 for tokens in members):
            raise InputError("xor joins single words, as in (color xor colour)")
        return cls(tuple(token for [token] in members), label)

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return rows.tokens(self.column).count(self.tokens) == 1

    def __str__(self) -> str:
        shown = " xor ".join(map(format_token, self.tokens))
        return in_column(self.column, shown if len(self.tokens) == 1 else f"({shown})")

    def describe(self) -> str:
        amount = "" if len(self.tokens) == 1 else "exactly one of "
        return f"{self.subject} has {amount}{list_quoted(self.tokens)}"

    def negate(self) -> Condition:
        return Absence(self.tokens[0], self.column) if len(self.tokens) == 1 else super().negate()

    @property
    def terms(self) -> tuple[str, ...]:
        return self.marked(self.tokens)

    @property
    def clause(self) -> tuple[str, ...]:
        return self.marked(self.tokens)

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        return [place for place, token in enumerate(tokens) if token in self.tokens]


@dataclass(frozen=True)
class Absence(TextCondition):
    name = "absence"
    token: str
    column: str = ""

    @classmethod
    def propose(cls, rows: Rows) -> list[Proposal]:
        """Only the commonest words join others. Any lone word may still be shown by its absence."""
        support = rows.bag.tokens.support
        common = np.flatnonzero((support >= _LEAST_SHARE * len(rows)) & (support < len(rows)))
        common = common[np.argsort(-support[common], kind="stable")[:_MOST_ABSENCES]]
        absences = [clause_of(rows, [rows.vocabulary[token]]).negate() for token in common]
        return [Proposal.of(each, each.holds(rows), _ABSENCE_BITS) for each in absences]

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return rows.tokens(self.column).count([self.token]) == 0

    def __str__(self) -> str:
        return "without " + in_column(self.column, quote(self.token, '"'))

    def describe(self) -> str:
        return f"{self.subject} lacks {list_quoted([self.token])}"

    def negate(self) -> Condition:
        return Clause((self.token,), self.column)

    @property
    def terms(self) -> tuple[str, ...]:
        return self.marked([self.token])


def clause_of(rows: Rows, names: Sequence[str]) -> Condition:
    """The condition that a row has exactly one of these entries of `rows.vocabulary`."""
    entries = [rows.bag.unmark(name) for name in names]
    labels, tokens = {label for label, _ in entries}, tuple(token for _, token in entries)
    column = rows.bag.columns.get(label := labels.pop() if len(labels) == 1 else ALL_WORDS)
    if isinstance(column, TextColumn):
        return Clause(tokens, label)
    if column is not None and len(tokens) == 1:
        return Value.of(column, tokens[0])
    return Clause(tuple(names), ALL_WORDS)


def read_tokens(written: Written, rows: Rows, column: str) -> list[str]:
    """Plain words as the tokens that they would be in this text."""
    words = [each.text for each in written.lexemes]
    if column == ALL_WORDS or (text := rows.text(column)).has_own_tokens:
        return words
    known = text.tokens.ids
    return [t for word in words for t in ([word] if word in known else text.tokenizer(word))]


def list_quoted(tokens: Sequence[str]) -> str:
    """As in `"a", "b" and "c"`."""
    *others, last = (quote(token, '"') for token in tokens)
    return f"{', '.join(others)} and {last}" if others else last
