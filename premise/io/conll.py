"""CoNLL columns: a token a line, a blank line between sentences, gold and predicted tags last."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from premise.errors import InputError

Block = list[tuple[int, list[str]]]
"""The lines between two blank ones, each with its number and its cells."""

_COMMENT = re.compile(r"# ?[\w .-]+( = |=[^\t]*$)")
_HEADER = re.compile(r"(gold|true|label|tag)\w* pred\w*", re.IGNORECASE)


def split_blocks(lines: list[str]) -> Iterator[Block]:
    for filled, block in groupby(enumerate(lines, 1), key=lambda line: bool(line[1].strip())):
        rows = [(number, _cells(line)) for number, line in block if not _COMMENT.match(line)]
        if filled and rows:
            yield rows


def parse_conll(lines: list[str], path: Path) -> tuple[list[str], list[tuple[int, list]]]:
    """The columns' names, and for each sentence its first line and its columns."""
    blocks = [
        [(number, list(filter(None, cells))) for number, cells in block if cells[0] != "-DOCSTART-"]
        for block in split_blocks(lines)
    ]
    if blocks and blocks[0] and _HEADER.fullmatch(" ".join(blocks[0][0][1][-2:])):
        del blocks[0][0]
    width = next((len(block[0][1]) for block in blocks if block), 1)
    sentences = []
    for block in filter(None, blocks):
        for number, cells in block:
            if len(cells) != width:
                raise InputError(
                    f"{path}, line {number}: {len(cells)} columns, but the first token has "
                    f"{width}; give every token the same columns, with the gold tag and "
                    "the predicted tag last"
                )
        numbers, rows = zip(*block, strict=True)
        sentences.append((numbers[0], list(map(list, zip(*rows, strict=True)))))
    first = ["tokens"]
    if width > 1 and all(counts_up(columns[0]) for _, columns in sentences):
        first = ["position", "tokens"]
    middle = [f"column{number}" for number in range(len(first) + 1, width - 1)]
    return [*first, *middle, "gold", "pred"][:width], sentences


def counts_up(cells: list[str]) -> bool:
    start = 0 if cells[0] == "0" else 1
    return cells == list(map(str, range(start, start + len(cells))))


def _cells(line: str) -> list[str]:
    """Where tabs part the columns, a token may hold a space, or be blank."""
    cells = line.rstrip().split("\t") if "\t" in line.rstrip() else filter(None, line.split(" "))
    return [cell.strip(" \t") for cell in cells]
