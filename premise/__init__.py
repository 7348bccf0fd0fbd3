"""Find where an NLP model errs, in a few readable word patterns."""

from premise._version import __version__
from premise.dataset import Dataset
from premise.errors import InputError
from premise.io import load
from premise.mining import mine
from premise.pattern import Pattern
from premise.result import Result

__all__ = ["Dataset", "InputError", "Pattern", "Result", "__version__", "load", "mine"]
