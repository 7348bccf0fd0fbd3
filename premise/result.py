"""What a miner found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from premise._version import __version__
from premise.columns import Columns
from premise.counting import count_pattern
from premise.dataset import Dataset
from premise.pattern import Pattern
from premise.tokenizer import Tokenizer

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class Result:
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
        from premise.io.stored import as_json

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

    def save(self, path: str | PathLike[str]) -> None:
        """Write JSON that holds the patterns and settings, but none of the rows."""
        from premise.io.results import write_result

        write_result(self, path)

    @staticmethod
    def load(path: str | PathLike[str], dataset: Dataset | None = None) -> "Result":
        """Read a saved result. Give the mined `dataset` to have examples in its report.

        A file that holds only each pattern's clauses needs `dataset`, and is counted on it.
        """
        from premise.io.results import read_result

        return read_result(path, dataset)

    def to_frame(self) -> "pd.DataFrame":
        """One row a pattern, best first."""
        from premise.report.frame import pattern_frame

        return pattern_frame(self)

    def __str__(self) -> str:
        from premise.report.terminal import format_result

        return format_result(self)

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """A self-contained report, with examples from the mined rows. Written to `path`, if any."""
        from premise.io.atomic import write_text
        from premise.report.html import render_report

        page = render_report(self)
        if path is not None:
            write_text(path, page)
        return page

    def _repr_html_(self) -> str:
        from premise.report.page import notebook_frame

        return notebook_frame(self.to_html())

    def match(self, texts: Any) -> NDArray[np.bool_]:
        """Rows x patterns: true where the pattern holds.

        `texts` is a list of texts, a Dataset, or a table with the mined columns.
        """
        from premise.io.alike import rows_like

        rows = rows_like(self, texts)
        matches = np.zeros((len(rows), len(self.patterns)), bool)
        for column, pattern in enumerate(self.patterns):
            matches[:, column] = rows.cover(pattern.clauses)
        return matches

    def select(self, pool: Any, budget: int, seed: int = 0) -> NDArray[np.int64]:
        """Positions of up to `budget` rows of `pool` to label or train on; `pool` as for `match`.

        The error patterns take turns, best first, so any first part of the list is spread too.
        No text comes twice. Where too few rows match, there are fewer, and a warning says so.
        """
        from premise.io.alike import rows_like
        from premise.selecting import select_rows

        picks = select_rows(self.patterns, rows_like(self, pool), budget, seed)
        return np.array(list(picks), np.int64)

    def apply(self, data: Any, errors: Iterable[Any] | None = None) -> "pd.DataFrame":
        """How each pattern fares on new rows or with a newer model: its counts and a verdict.

        Give texts and `errors`, a Dataset, or a table with the columns that were mined.
        """
        from premise.applying import apply_patterns
        from premise.io.alike import dataset_like
        from premise.report.frame import outcome_frame

        return outcome_frame(apply_patterns(self, dataset_like(self, data, errors)))
