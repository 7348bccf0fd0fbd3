"""Intervals for the mean of independent runs."""

from typing import Any

from scipy.special import stdtrit


def t_margin(deviation: Any, n_samples: Any) -> Any:
    """Half the width of Student's 95% interval, for numbers or arrays. NaN for one sample."""
    return stdtrit(n_samples - 1, 0.975) * deviation / n_samples**0.5
