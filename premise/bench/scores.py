"""How good a miner's patterns are: against a known truth, or on rows that it did not see."""

from collections.abc import Sequence
from math import nan
from statistics import harmonic_mean
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from premise.bench.contract import unordered
from premise.core.counting import check_held_out
from premise.core.dataset import Dataset
from premise.core.pattern import Clauses
from premise.result import Result


def recovery(result: Result, truth: Sequence[Clauses]) -> dict[str, float]:
    """Precision, recall and F1 of the patterns that lean to errors.

    Strictly, a pattern counts only with exactly the right clauses, and a repeat counts as wrong.
    Softly, each pattern gets the Jaccard index of its tokens with its best match on the other side.
    """
    found = [pattern.clauses for pattern in result.patterns if pattern.direction == "error"]
    if not found or not truth:
        return dict.fromkeys(["f1", "precision", "recall", "soft_f1"], 0.0)
    hits = len(set(map(unordered, found)) & set(map(unordered, truth)))
    precision, recall = hits / len(found), hits / len(truth)
    true_tokens = list(map(tokens_of, truth))
    jaccard = np.array(
        [[len(a & b) / len(a | b) for b in true_tokens] for a in map(tokens_of, found)]
    )
    return {
        "f1": float(harmonic_mean([precision, recall])),
        "precision": precision,
        "recall": recall,
        "soft_f1": float(harmonic_mean([jaccard.max(axis=side).mean() for side in (0, 1)])),
    }


def halves(dataset: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """A random half to mine, and the other to test on."""
    order = np.random.default_rng(seed).permutation(len(dataset))
    mined, held_out = np.array_split(order, 2)
    return dataset.take(np.sort(mined)), dataset.take(np.sort(held_out))


def held_out_bits(result: Result, mined: Dataset, held_out: Dataset) -> float:
    """Bits that a logistic regression on the patterns saves on unseen flags, over the base rate."""
    if not result.patterns:
        return 0.0
    return _regression_bits(
        _columns(result, mined), mined, _columns(result, held_out), held_out, strength=1.0
    )


def all_words_bits(mined: Dataset, held_out: Dataset) -> float:
    """The same for a regression on every word, which nobody can read: a ceiling to aim at."""
    return _regression_bits(mined.matrix, mined, held_out.matrix, held_out, strength=0.3)


def share_confirmed(result: Result, held_out: Dataset) -> float:
    """The share of patterns with a one-sided p below 0.05 on unseen rows; NaN with no pattern."""
    confirmed = [check_held_out(pattern, held_out).confirmed for pattern in result.patterns]
    return float(np.mean(confirmed)) if confirmed else nan


def tokens_of(clauses: Clauses) -> set[str]:
    return {token for clause in clauses for token in clause}


def _columns(result: Result, dataset: Dataset) -> csr_array:
    return csr_array(np.array([dataset.cover(pattern.clauses) for pattern in result.patterns])).T


def _regression_bits(
    mined_columns: Any, mined: Dataset, held_out_columns: Any, held_out: Dataset, strength: float
) -> float:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=strength, max_iter=1000, tol=1e-6)
    model.fit(csr_array(mined_columns, dtype=float), mined.errors)
    logits = model.decision_function(csr_array(held_out_columns, dtype=float))
    base_logit = np.log(mined.n_errors / (len(mined) - mined.n_errors))
    signs = np.where(held_out.errors, -1, 1)
    nats = np.logaddexp(0, signs * base_logit) - np.logaddexp(0, signs * logits)
    return float(nats.sum() / np.log(2))
