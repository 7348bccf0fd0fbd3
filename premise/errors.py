"""The one error that users are meant to see."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """Input or an option cannot be used. The message names the cause and the fix."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs the package '{error.name}', which comes with the extra '{extra}': "
            f'run pip install ".[{extra}]" in a clone of premise'
        ) from error
