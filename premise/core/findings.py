"""What a miner found, as a plain record. `premise.Result` adds the methods that users call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from premise._version import __version__
from premise.core.columns import Columns
from premise.core.counting import count_pattern
from premise.core.dataset import Dataset
from premise.core.jsonable import as_json
from premise.core.pattern import Pattern
from premise.core.tokenizer import Tokenizer


@dataclass(frozen=True, kw_only=True)
class Findings:
    """Patterns, best first, with all it takes to match new text the same way."""

    patterns: tuple[Pattern, ...]
    n_rows: int
    n_errors: int
    miner: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    saved_bits: float | None = None
    """What all patterns together save under the miner's own code, if it has one."""
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    columns: Columns | None = None
    version: str = __version__
    """The release that found the patterns."""
    dataset: Dataset | None = field(default=None, compare=False, repr=False)
    """The mined rows, which reports take examples from. Never saved."""

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        patterns: Iterable[Pattern],
        *,
        miner: str,
        settings: Mapping[str, Any] | None = None,
        saved_bits: float | None = None,
    ) -> Self:
        """The result of mining `dataset`."""
        return cls(
            patterns=tuple(patterns),
            n_rows=len(dataset),
            n_errors=dataset.n_errors,
            miner=miner,
            settings=as_json(dict(settings or {})),
            saved_bits=saved_bits,
            tokenizer=dataset.tokenizer,
            columns=dataset.columns,
            dataset=dataset,
        )

    @classmethod
    def from_clauses(
        cls, dataset: Dataset, found: Iterable[Iterable[Sequence[str]]], *, miner: str
    ) -> Self:
        """The result of a miner that gives only each pattern's clauses."""
        return cls.of(dataset, (count_pattern(dataset, clauses) for clauses in found), miner=miner)

    @property
    def base_rate(self) -> float:
        return self.n_errors / self.n_rows

    @property
    def groups(self) -> tuple[str, str] | None:
        """The two groups' names, if groups were compared. The first stands for "error"."""
        return self.columns.groups if self.columns else None
