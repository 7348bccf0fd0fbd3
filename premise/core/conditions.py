"""Conditions: the parts of a pattern. A kind of condition is a subclass of `Condition`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log2
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from premise.core.rows import Rows

KINDS: dict[str, type["Condition"]] = {}
"""Every kind that has been defined, by the name that stands for it in a saved result."""


class Unavailable(Exception):
    """A kind of condition cannot be proposed here. The search goes on, and notes the reason."""


@dataclass(frozen=True)
class Condition(ABC):
    """True or false of each row. Its fields are what a saved result stores."""

    kind: str = field(init=False, repr=False)
    name: ClassVar[str]
    is_cut: ClassVar[bool] = False
    """Whether those with the same terms are nested, and so may enter together as a trend."""

    def __init_subclass__(cls) -> None:
        KINDS[cls.name] = cls

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", self.name)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: Any) -> Any:
        """A saved condition is read as the kind that it names."""
        if cls is not Condition:
            return handler(source)
        kinds = {name: handler.generate_schema(kind) for name, kind in KINDS.items()}
        return {"type": "tagged-union", "choices": kinds, "discriminator": "kind"}

    @classmethod
    def propose(cls, rows: Rows) -> list["Proposal"]:
        """The conditions of this kind that a search should try on these rows."""
        return []

    @abstractmethod
    def holds(self, rows: Rows) -> NDArray[np.bool_]: ...

    @abstractmethod
    def __str__(self) -> str: ...

    @property
    def terms(self) -> tuple[str, ...]:
        """The tokens, or other things, that it is about. No pattern has a term twice."""
        return (str(self),)

    def evidence(self, tokens: Sequence[str]) -> list[int]:
        """The positions to highlight in a row where it holds."""
        return [place for place, token in enumerate(tokens) if token in self.terms]


@dataclass(frozen=True)
class Proposal:
    """A condition with its rows and its price."""

    condition: Condition
    rows: NDArray[np.integer]
    bits: float
    joins: bool = True
    """If not, it enters a conjunction only in place of another condition with its terms."""

    @classmethod
    def of(
        cls, condition: Condition, holds: NDArray[np.bool_], bits: float, joins: bool = True
    ) -> Self:
        return cls(condition, np.flatnonzero(holds).astype(np.int32), bits, joins)

    @classmethod
    def among(cls, conditions: Sequence[Condition], rows: Rows) -> list[Self]:
        """Each at the price of naming one of these."""
        return [cls.of(each, each.holds(rows), choice_bits(len(conditions))) for each in conditions]


def choice_bits(n_choices: int) -> float:
    """The price of one of so many conditions. The surplus keeps false alarms rare."""
    return log2(max(n_choices, 1)) + 3.5


@dataclass(frozen=True)
class Clause(Condition):
    """A word, or exactly one of several. The searches have these without a proposal."""

    name = "clause"
    tokens: tuple[str, ...]

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        return rows.cover([self.tokens])

    def __str__(self) -> str:
        shown = " | ".join(map(format_token, self.tokens))
        return shown if len(self.tokens) == 1 else f"({shown})"

    @property
    def terms(self) -> tuple[str, ...]:
        return self.tokens


def format_token(token: str) -> str:
    looks_like_syntax = not token or any(character in "&|() " for character in token)
    return repr(token) if looks_like_syntax or not token.isprintable() else token
