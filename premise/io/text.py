"""Bytes to text and JSON, with faults that name the file."""

import gzip
import json
import zlib
from os import PathLike
from pathlib import Path
from typing import Any

from premise.errors import InputError


def read_text(path: str | PathLike[str], encoding: str | None = None, limit: int = -1) -> str:
    """The file's text without a byte-order mark. Every kind of line end becomes a line feed."""
    opener: Any = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding or "utf-8") as file:
            return file.read(limit).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding or 'UTF-8'} text ({error}); save it as UTF-8, "
            "or for a table name its encoding, as in --encoding cp1252 or --encoding utf-16"
        ) from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding; try utf-8, cp1252 or utf-16") from error
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {reason}") from error


def read_lines(path: str | PathLike[str], encoding: str | None = None) -> list[str]:
    """Unlike `str.splitlines`, this does not break a text at a form feed or at U+2028."""
    text = read_text(path, encoding)
    return text.removesuffix("\n").split("\n") if text else []


def read_json(path: str | PathLike[str], encoding: str | None = None) -> Any:
    return parse_json(read_text(path, encoding), path)


def parse_json(text: str, path: str | PathLike[str], first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {first_line + error.lineno - 1}: not valid JSON, or cut short "
            f"({error.msg}, column {error.colno})"
        ) from error
    except (ValueError, RecursionError) as error:  # too long a number, too deep a nesting
        raise InputError(f"{path}, line {first_line}: cannot read this JSON ({error})") from error
