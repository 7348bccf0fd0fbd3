"""What a miner is tried on, with all that the scores know and the miner does not."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from premise.bench.digests import digest
from premise.core.dataset import Dataset
from premise.core.pattern import Clauses


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    truth: tuple[Clauses, ...] = ()
    """The planted patterns, if they are made of words."""
    vectors: dict[str, NDArray[np.floating]] | None = None
    covered: NDArray[np.bool_] | None = None
    """The rows in which a planted cause holds. None where nothing was planted."""
    validation: Dataset | None = None
    """Real rows that the miner does not see, on which a score may choose its settings."""
    held_out: Dataset | None = None
    """Real rows that serve for nothing but the score."""

    @property
    def fingerprint(self) -> str:
        """Tells whether stored patterns were mined on these rows."""
        lengths = self.dataset.lengths.astype("<i8")
        return digest([self.dataset.errors.tobytes(), lengths.tobytes()])[:8]


def held_out_half(dataset: Dataset, seed: int) -> Problem:
    """Half of the rows are held out, and a fifth of the rest validate. No text is in two parts."""
    numbers: dict[str | tuple[str, ...], int] = {}
    keys = (text if isinstance(text, str) else tuple(text) for text in dataset.texts)
    texts = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    order = np.random.default_rng(seed).permutation(len(numbers))[texts]
    sizes = np.bincount(order)
    parts = np.digitize((sizes.cumsum() - sizes)[order] / len(dataset), [0.4, 0.5])
    mined, validation, held_out = (dataset.take(np.flatnonzero(parts == k)) for k in range(3))
    return Problem(mined, validation=validation, held_out=held_out)
