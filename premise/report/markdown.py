"""Tables to read, beside the CSV files."""

import re
from collections.abc import Mapping, Sequence
from math import isnan

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)")


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def table(rows: Sequence[Mapping[str, object]]) -> str:
    """The first row's keys are the header."""
    if not rows:
        return ""
    header = list(rows[0])
    cells: list[Sequence[object]] = [header, ["---"] * len(header)]
    cells += ([row[key] for key in header] for row in rows)
    return "\n".join(f"| {' | '.join(escape(str(cell)) for cell in row)} |" for row in cells)


def number(value: float | None, style: str) -> str:
    return "-" if value is None or isnan(value) else format(value, style)


def document(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def bullets(sentences: Sequence[str]) -> str:
    return "\n".join(f"- {escape(sentence)}" for sentence in sentences)
