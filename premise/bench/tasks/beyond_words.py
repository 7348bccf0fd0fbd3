"""One cause that no conjunction of words states raises the error rate from 0.1 to 0.6."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from premise.bench.causes import draw_conjunction, with_flags
from premise.bench.problem import Problem
from premise.core.dataset import Dataset
from premise.core.rows import tokenize
from premise.errors import InputError

TITLE = "Beyond words"
AXIS = "cause"
VALUES = ["length", "absence", "order", "twice", "ending"]

Cover = NDArray[np.bool_]


def pose(corpus: Dataset, cause: str, seed: int) -> Problem:
    if cause not in _CAUSES:
        raise InputError(f"there is no cause {cause!r}; choose from {', '.join(_CAUSES)}")
    rng = np.random.default_rng(seed)
    covered = _CAUSES[cause](corpus, rng)
    return Problem(with_flags(corpus, rng, np.where(covered, 0.6, 0.1)), covered=covered)


def _length(corpus: Dataset, rng: np.random.Generator) -> Cover:
    """The longest 8 to 16% of the rows."""
    return corpus.lengths > np.quantile(corpus.lengths, rng.uniform(0.84, 0.92))


def _absence(corpus: Dataset, rng: np.random.Generator) -> Cover:
    """One common word without another."""
    [word] = draw_conjunction(corpus, rng, 1, (0.1, 0.25))
    [other] = draw_conjunction(corpus, rng, 1, (0.3, 0.6))
    return corpus.cover([word]) & ~corpus.cover([other])


def _order(corpus: Dataset, rng: np.random.Generator) -> Cover:
    """Two words side by side."""
    return _draw(corpus, rng, pairwise, lambda pair, n: corpus.cover([*zip(pair)]).sum() >= 2 * n)


def _twice(corpus: Dataset, rng: np.random.Generator) -> Cover:
    """A word that a row has more than once."""
    return _draw(
        corpus,
        rng,
        lambda row: (token for token, count in Counter(row).items() if count > 1),
        lambda token, n: corpus.cover([[token]]).sum() >= 2 * n,
    )


def _ending(corpus: Dataset, rng: np.random.Generator) -> Cover:
    """Any word with certain last three letters, of which there are at least 30."""
    n_words = Counter(token[-3:] for token in corpus.vocabulary)
    return _draw(
        corpus, rng, lambda row: (token[-3:] for token in row), lambda end, _: n_words[end] >= 30
    )


def _draw(
    corpus: Dataset,
    rng: np.random.Generator,
    features_of: Callable[[Sequence[str]], Iterable[Hashable]],
    suits: Callable[..., bool],
) -> Cover:
    """The rows with one feature, drawn from those in 2 to 15% of the rows that suit."""
    rows = [dict.fromkeys(features_of(row)) for row in tokenize(corpus.texts, corpus.tokenizer)]
    counts = Counter(feature for row in rows for feature in row)
    features = [f for f, n in counts.items() if 0.02 <= n / len(rows) <= 0.15 and suits(f, n)]
    if not features:
        raise InputError("the corpus holds no such cause; use one with more or longer rows")
    drawn = features[rng.integers(len(features))]
    return np.array([drawn in row for row in rows])


_CAUSES = {
    "length": _length,
    "absence": _absence,
    "order": _order,
    "twice": _twice,
    "ending": _ending,
}
