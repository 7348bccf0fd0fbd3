"""What the study asks of a tagger."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from premise.studies.ner.tags import Tags


class Tagger(Protocol):
    @property
    def types(self) -> list[str]:
        """The entity types that it can find."""

    def tag(self, texts: Sequence[Sequence[str]]) -> list[Tags]:
        """One IOB2 tag for each token of each text."""


def batches_by_length(lengths: ArrayLike, tokens: int) -> Iterator[list[int]]:
    """The rows that are not empty, longest first, in batches of about `tokens` with padding."""
    lengths = np.asarray(lengths)
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)].tolist()
    start = 0
    while start < len(order):
        size = max(1, tokens // lengths[order[start]])
        yield order[start : start + size]
        start += size
