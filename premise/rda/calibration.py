"""From a learner's scores to bits.

A learner offers several candidates (strengths of regularisation, say), and each is tried at
several scales, from zero, which ignores the learner, upwards. They are averaged, each weighted by
the likelihood that it gave the held-out labels. Choosing the best one would overfit the six rows
that are held out at first.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, log_softmax, logsumexp

Floats = NDArray[np.float64]

_SCALES = np.append(0.0, 2.0 ** np.linspace(-5, 2.5, 16))
"""Root mean squares of the logits, so that a learner's own units do not matter."""
_ROUNDING_NOISE = 1e-9
_SLOPES = np.linspace(0.0, 2.0, 21)


def log_prior(classes: NDArray[np.int64], n_classes: int) -> Floats:
    """The Krichevsky-Trofimov estimate, which leaves room for a class not yet seen."""
    counts = np.bincount(classes, minlength=n_classes) + 0.5
    return np.log(counts / counts.sum())


def class_bits(evidence: Floats, prior: Floats, labels: NDArray[np.int64], held: Floats) -> Floats:
    """The bits of the later `labels`, calibrated on the first ones, whose weights are `held`.

    `evidence` is candidates x rows x classes: what each adds to the log prior.
    """
    rows = np.arange(len(labels))
    likelihoods = []
    for candidate in evidence:
        unit = max(np.sqrt(np.mean(candidate**2)), _ROUNDING_NOISE)
        # Classes before rows, since numpy is slow at sums over a short last axis.
        logits = prior[:, None] + _SCALES[:, None, None] / unit * candidate.T.copy()
        likelihoods.append(log_softmax(logits, axis=1)[:, labels, rows])
    return _mixture_bits(np.concatenate(likelihoods), prior[labels], held)


def gaussian_bits(predictions: Floats, labels: Floats, held: Floats) -> Floats:
    """As `class_bits`, for labels scaled to mean 0 and variance 1 on the earlier rows.

    Each label is Gaussian around its prediction. The variance is that of the held-out residuals,
    and allowing for its uncertainty gives Student's t.
    """
    residuals = labels - (_SLOPES[:, None, None] * predictions).reshape(-1, len(labels))
    degrees = held.sum() + 1
    squares = np.sum(held * residuals[:, : len(held)] ** 2, axis=1, keepdims=True)
    likelihoods = _log_student(residuals, (1 + squares) / degrees, degrees)
    return _mixture_bits(likelihoods, _log_student(labels, 1.0, 1), held)


def running_gaussian_bits(labels: Floats) -> Floats:
    """Each label under the mean and variance of those before it: real numbers have no range over
    which a uniform code could be agreed without looking at them."""
    seen = np.arange(len(labels))
    means = np.append(0.0, np.cumsum(labels)[:-1] / seen[1:])
    # Welford's update, since a first block of large items may have many rows.
    squares = np.append(0.0, np.cumsum((labels - means) ** 2 * seen / (seen + 1))[:-1])
    degrees = np.maximum(seen, 1)
    return -_log_student(labels - means, (1 + squares) / degrees, degrees) / np.log(2)


def _mixture_bits(likelihoods: Floats, fallback: Floats, held: Floats) -> Floats:
    # By Laplace's rule, this is the chance of a mistake of a kind that no held-out row showed.
    escape = 1 / (held.sum() + 2)
    smoothed = np.logaddexp(np.log1p(-escape) + likelihoods, np.log(escape) + fallback)
    weights = log_softmax(np.sum(held * smoothed[:, : len(held)], axis=1))
    return -logsumexp(weights[:, None] + smoothed[:, len(held) :], axis=0) / np.log(2)


def _log_student(residuals: Floats, variance: Any, degrees: Any) -> Floats:
    spread = degrees * variance
    log_peak = -betaln(0.5, degrees / 2) - np.log(spread) / 2
    return log_peak - (degrees + 1) / 2 * np.log1p(residuals**2 / spread)
