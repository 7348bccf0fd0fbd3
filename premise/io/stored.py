"""The JSON files that premise writes and reads back, each marked with its format."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from os import PathLike
from typing import Any

import numpy as np

from premise.errors import InputError
from premise.io.atomic import write_text
from premise.io.text import read_json

FORMAT = 1


def write_stored(path: str | PathLike[str], values: Mapping[str, Any], records: str) -> None:
    """The list `values[records]` goes last, one record a line, to be read and compared by eye."""
    head = {"format": FORMAT} | {name: value for name, value in values.items() if name != records}
    opening = "".join(f" {dump_json(name)}: {dump_json(value)},\n" for name, value in head.items())
    lines = ",\n".join(f"  {dump_json(record)}" for record in values[records])
    write_text(path, f"{{\n{opening} {dump_json(records)}: [\n{lines}\n ]\n}}\n")


def read_stored(path: str | PathLike[str], records: str) -> dict[str, Any]:
    """The file's values, if it has the key `records` and a format that this release knows."""
    stored = read_json(path)
    if not (isinstance(stored, dict) and "format" in stored and records in stored):
        raise InputError(
            f'{path} holds no {records} of premise: it needs "format": {FORMAT} '
            f'and a list of "{records}"'
        )
    if stored["format"] != FORMAT:
        raise InputError(
            f"{path} has format {stored['format']!r}, but this release reads format {FORMAT}; "
            "a newer file needs a newer premise"
        )
    return stored


def validate(kind: Any, value: Any, where: str) -> Any:
    """`value` as the annotated type `kind`, such as a dataclass."""
    from pydantic import TypeAdapter, ValidationError  # saving does without it

    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        inside = "".join(f"[{step!r}]" for step in first["loc"])
        raise InputError(f"{where}{inside}: {first['msg']}") from error


def as_json(value: Any) -> Any:
    """`value` in JSON's own types. JSON has no infinity or NaN, so those are spelt as strings."""
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    return str(value)


def dump_json(value: Any) -> str:
    return json.dumps(as_json(value), ensure_ascii=False, allow_nan=False)
