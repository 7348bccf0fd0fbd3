"""Runs as files: a JSON list with one record a run, compressed since it keeps every pattern."""

import json
import lzma
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from premise.bench.isolation import Record
from premise.core.conditions import Condition
from premise.core.counting import count_flags, pattern_from_counts
from premise.core.dataset import Dataset
from premise.core.jsonable import as_json
from premise.core.pattern import Pattern
from premise.errors import InputError
from premise.io.atomic import replacing
from premise.io.stored import validate
from premise.result import Result

SUFFIX = ".json.xz"
Packed = list[list[Any]]
"""Patterns, each a list of conditions. A clause is a list of tokens, any other an object."""


def write_records(records: list[Record], path: str | PathLike[str]) -> None:
    with replacing(path) as scratch:
        text = json.dumps(records, separators=(",", ":"))
        scratch.write_bytes(lzma.compress(text.encode()))


def read_records(path: str | PathLike[str]) -> list[Record]:
    try:
        return json.loads(lzma.decompress(Path(path).read_bytes()))
    except (lzma.LZMAError, ValueError) as error:
        raise InputError(
            f"{path} is damaged ({error}); delete it, and its runs are redone"
        ) from error


def pack(result: Result) -> Packed:
    return as_json([[*pattern.other_conditions, *pattern.clauses] for pattern in result.patterns])


def unpack(packed: Packed, dataset: Dataset, miner: str) -> Result:
    """Every miner's patterns are counted alike, and lean the way that their rows do."""
    return Result.of(dataset, (_counted(parts, dataset) for parts in packed), miner=miner)


def _counted(parts: Iterable[Any], dataset: Dataset) -> Pattern:
    clauses = tuple(tuple(part) for part in parts if isinstance(part, list))
    others = tuple(validate(Condition, part, "a run") for part in parts if isinstance(part, dict))
    covered = np.logical_and.reduce([dataset.cover(clauses), *(c.holds(dataset) for c in others)])
    pattern = pattern_from_counts(dataset, clauses, *count_flags(dataset, covered))
    return replace(pattern, other_conditions=others) if others else pattern
