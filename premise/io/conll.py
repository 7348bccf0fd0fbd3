"""CoNLL columns: a token a line, a blank line between sentences, gold and predicted tags last."""

import re
from itertools import groupby
from pathlib import Path

from premise.errors import InputError

_COMMENT = re.compile(r"# ?[\w .-]+ ?=|-DOCSTART-")
_HEADER = re.compile(r"(gold|true|label|tag)\w* pred\w*", re.IGNORECASE)
_SPACES = re.compile(r"[ \t]+")


def parse_conll(lines: list[str], path: Path) -> tuple[list[str], list[tuple[int, list]]]:
    """The columns' names, and for each sentence its first line and its columns."""
    numbered = [
        (number, _split(line)) for number, line in enumerate(lines, 1) if not _COMMENT.match(line)
    ]
    if numbered and _HEADER.fullmatch(" ".join(numbered[0][1][-2:])):
        del numbered[0]
    width = next((len(cells) for _, cells in numbered if cells), 1)
    sentences = []
    for filled, block in groupby(numbered, key=lambda line: bool(line[1])):
        if filled:
            numbers, rows = zip(*block, strict=True)
            for number, cells in zip(numbers, rows, strict=True):
                if len(cells) != width:
                    raise InputError(
                        f"{path}, line {number}: {len(cells)} columns, but the first token has "
                        f"{width}; give every token the same columns, with the gold tag and "
                        "the predicted tag last"
                    )
            sentences.append((numbers[0], list(map(list, zip(*rows, strict=True)))))
    first = ["tokens"]
    if width > 1 and all(_counts_up(columns[0]) for _, columns in sentences):
        first = ["position", "tokens"]
    middle = [f"column{number}" for number in range(len(first) + 1, width - 1)]
    return [*first, *middle, "gold", "pred"][:width], sentences


def _counts_up(cells: list[str]) -> bool:
    start = 0 if cells[0] == "0" else 1
    return cells == list(map(str, range(start, start + len(cells))))


def _split(line: str) -> list[str]:
    """Where tabs part the columns, a token may hold a space."""
    line = line.strip(" \t")
    if not line:
        return []
    return (
        [cell.strip(" ") for cell in line.split("\t") if cell]
        if "\t" in line
        else _SPACES.split(line)
    )
