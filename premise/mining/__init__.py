"""The two searches for patterns."""

from premise.mining.api import mine

__all__ = ["mine"]
