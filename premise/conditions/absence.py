"""A common word that a row lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from premise.core.conditions import Condition, Proposal
from premise.core.rows import Rows

_LEAST_SHARE = 0.25
_MOST_WORDS = 12
_BITS = 9.5
"""A little above a common word's, since alone it says the same."""


@dataclass(frozen=True)
class Absence(Condition):
    name = "absence"
    token: str

    @classmethod
    def propose(cls, rows: Rows) -> list[Proposal]:
        """Only the commonest words join others. Any lone word may still be shown by its absence."""
        support = np.bincount(rows.matrix.indices, minlength=len(rows.vocabulary))
        common = np.flatnonzero((support >= _LEAST_SHARE * len(rows)) & (support < len(rows)))
        common = common[np.argsort(-support[common], kind="stable")[:_MOST_WORDS]]
        absences = [cls(rows.vocabulary[token]) for token in common]
        return [Proposal.of(each, each.holds(rows), _BITS) for each in absences]

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return ~rows.cover([[self.token]])

    def __str__(self) -> str:
        is_plain = self.token.isprintable() and '"' not in self.token
        return f'without "{self.token}"' if is_plain else f"without {self.token!r}"

    @property
    def terms(self) -> tuple[str, ...]:
        return (self.token,)

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        return []
