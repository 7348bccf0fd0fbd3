"""Rows, each flagged as an error or as correct, or with a score."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from premise.core.rows import Rows, Text, as_rows, python_values, text_fields, warn_if_misaligned
from premise.core.template import Template
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset(Rows):
    """What a miner reads. Build one with `premise.load` or `Dataset.from_texts`."""

    errors: NDArray[np.bool_]
    """With scores, the rows that are worse than the mean. They serve only as examples."""
    scores: NDArray[np.float64] | None = None
    lower_is_better: bool = False

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[Text],
        errors: Iterable[Any],
        *,
        lowercase: bool = False,
        keep_template: bool = False,
    ) -> Self:
        """Tokens are numbered in sorted order, so that the order of the rows changes nothing.

        A long prompt that most texts share is left out, unless `keep_template`.
        """
        rows = as_rows(texts)
        flags = _one_flag_a_row(errors, len(rows))
        warn_if_misaligned(texts=texts, errors=errors)
        template = Template() if keep_template else Template.find(rows)
        template.announce("texts")
        tokenizer = Tokenizer(lowercase, template=template).with_casing(rows)
        return cls(errors=flags, **text_fields(rows, tokenizer))

    def with_texts(self, texts: Iterable[Text], tokenizer: Tokenizer) -> Self:
        """The same rows with other tokens."""
        return replace(self, **text_fields(list(texts), tokenizer))

    def with_errors(self, errors: Iterable[Any]) -> Self:
        flags = _one_flag_a_row(errors, len(self))
        return replace(self, errors=flags, scores=None, lower_is_better=False)

    def check_flags(self) -> None:
        if self.columns and self.columns.has_many_groups:
            names = sorted(set(self.cells[str(self.columns.group)]))
            raise InputError(
                f"the column {self.columns.group!r} holds {len(names)} groups "
                f"({', '.join(map(repr, names)):.200}); pick two with --groups A B, "
                "or use `explain`, which sets each against the rest"
            )

    def with_scores(self, scores: Iterable[Any], lower_is_better: bool = False) -> Self:
        values = as_numbers(scores, len(self), "score")
        mean = values.mean() if len(values) else 0
        worse = values > mean if lower_is_better else values < mean
        return replace(self, errors=worse, scores=values, lower_is_better=lower_is_better)

    @property
    def outcomes(self) -> NDArray[np.float64]:
        """The scores, or 1 for an error and 0 for a correct row."""
        return self.errors.astype(float) if self.scores is None else self.scores

    @property
    def losses(self) -> NDArray[np.float64]:
        """The outcomes, signed so that higher is worse."""
        return self.outcomes if self.scores is None or self.lower_is_better else -self.scores

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, {self.n_errors} errors, {len(self.vocabulary)} tokens)"

    @property
    def n_errors(self) -> int:
        return int(np.count_nonzero(self.errors))


def _one_flag_a_row(errors: Iterable[Any], n_rows: int) -> NDArray[np.bool_]:
    flags = as_flags(errors)
    if len(flags) != n_rows:
        raise InputError(
            f"there are {n_rows} texts but {len(flags)} error flags; give one flag a text"
        )
    return flags


def as_numbers(
    values: Iterable[Any], n_rows: int, what: str, *, optional: bool = False
) -> NDArray[np.float64]:
    """One finite number a row or, if `optional`, NaN."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"give a list with one {what} a row, not {values!r:.40}")
    cells = list(python_values(values))
    if len(cells) != n_rows:
        raise InputError(f"there are {n_rows} texts but {len(cells)} {what}s; give one a text")
    numbers = np.full(n_rows, np.nan)
    for row, cell in enumerate(cells):
        with suppress(TypeError, ValueError, OverflowError):
            numbers[row] = float(cell)
        if not (isfinite(numbers[row]) or (optional and str(cell) in ("None", "nan", "<NA>"))):
            raise InputError(f"the {what} at index {row} is {cell!r:.40}; give a finite number")
    return numbers


_SPELLINGS = {
    **dict.fromkeys(["1", "1.0", "true", "yes"], True),
    **dict.fromkeys(["0", "0.0", "false", "no"], False),
}


def parse_flag(value: Any) -> bool | None:
    """The truth value that `value` spells, or None."""
    return _SPELLINGS.get(str(value).strip().lower())


def as_flags(values: Iterable[Any]) -> NDArray[np.bool_]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"errors must be a list with one flag a row, not {values!r:.40}")
    if isinstance(values, np.ndarray) and values.dtype == bool and values.ndim == 1:
        return values.copy()
    flags = []
    for row, value in enumerate(python_values(values)):
        flag = parse_flag(value)
        if flag is None:
            raise InputError(
                f"the error flag at index {row} is {value!r}; use 1/0, true/false or yes/no"
            )
        flags.append(flag)
    return np.array(flags, bool)
