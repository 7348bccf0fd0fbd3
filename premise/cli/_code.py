"""The user's own Python code, named on the command line."""

import pkgutil
import sys
from pathlib import Path
from typing import Any

from premise.errors import InputError


def import_object(name: str, flag: str) -> Any:
    """`name` is MODULE:NAME. The module may lie in the working directory."""
    sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"cannot use {flag} {name}: {error}; for `thing` in ./my_code.py, give my_code:thing"
        ) from error
