"""Which rows belong together, for the tools that take plain texts and not a Dataset."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premise.core.rows import number_items
from premise.errors import InputError


def group_rows(
    texts: Sequence[Hashable], items: Iterable[Any] | None, independent: bool
) -> NDArray[np.int64]:
    """Each row's item, numbered in order of first appearance. By default, equal texts are one."""
    if independent and items is not None:
        raise InputError("--item groups the rows and --independent parts them; give one of the two")
    if independent:
        return np.arange(len(texts))
    keys = texts if items is None else number_items(items, len(texts)).tolist()
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
