"""Find where an NLP model errs, in a few readable patterns."""

from importlib import import_module
from typing import TYPE_CHECKING

from premise._version import __version__
from premise.errors import InputError

if TYPE_CHECKING:
    from premise import rda as rda
    from premise import shortcuts as shortcuts
    from premise.api import check, compare, explain, mine
    from premise.core.dataset import Dataset
    from premise.core.pattern import Pattern
    from premise.loading import load
    from premise.result import Result

__all__ = [
    "Dataset",
    "InputError",
    "Pattern",
    "Result",
    "__version__",
    "check",
    "compare",
    "explain",
    "load",
    "mine",
]


if not TYPE_CHECKING:  # a type checker would pass any misspelt name

    def __getattr__(name: str) -> object:
        """Names load on first use, so that the command can prepare before numpy loads."""
        if name in ("rda", "shortcuts"):
            return import_module(f"premise.{name}")
        if name in __all__:
            return getattr(import_module("premise.api"), name)
        raise AttributeError(f"module 'premise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
