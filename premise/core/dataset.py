"""Rows, each flagged as an error or as correct."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from premise.core.rows import Rows, Text, as_rows, incidence_matrix, number_tokens
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset(Rows):
    """What a miner reads. Build one with `premise.load` or `Dataset.from_texts`."""

    errors: NDArray[np.bool_]

    @classmethod
    def from_texts(
        cls, texts: Iterable[Text], errors: Iterable[Any], *, lowercase: bool = False
    ) -> Self:
        """Tokens are numbered in sorted order, so that the order of the rows changes nothing."""
        tokenizer = Tokenizer(lowercase)
        rows = as_rows(texts)
        flags = as_flags(errors)
        if len(rows) != len(flags):
            raise InputError(
                f"there are {len(rows)} texts but {len(flags)} error flags; give one flag a text"
            )
        vocabulary, token_ids, lengths = number_tokens(rows, tokenizer)
        return cls(
            vocabulary=vocabulary,
            matrix=incidence_matrix(token_ids, lengths, len(vocabulary)),
            errors=flags,
            texts=rows,
            lengths=lengths,
            tokenizer=tokenizer,
        )

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, {self.n_errors} errors, {len(self.vocabulary)} tokens)"

    @property
    def n_errors(self) -> int:
        return int(np.count_nonzero(self.errors))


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
    if hasattr(values, "tolist"):  # a tensor's elements would print as "tensor(1)"
        values = values.tolist()
    flags = []
    for row, value in enumerate(values):
        flag = parse_flag(value)
        if flag is None:
            raise InputError(
                f"the error flag at index {row} is {value!r}; use 1/0, true/false or yes/no"
            )
        flags.append(flag)
    return np.array(flags, bool)
