"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from premise.columns import fold_name
from premise.errors import InputError

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

_DELIMITERS = ",;\t|"
_SAMPLED_ROWS = 50
_LONGEST_CELL = 2**31 - 1
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-][\d.,]+(e[+-]?\d+)?", re.IGNORECASE)


def parse_delimited(
    text: str, path: Path, usual_delimiter: str, wanted: Collection[str]
) -> tuple[list[str], list[Row]]:
    """The header and the rows. `wanted` holds names that help to tell the header from a title."""
    csv.field_size_limit(_LONGEST_CELL)
    layouts = {
        delimiter: _find_header(text, delimiter, wanted)
        for delimiter in usual_delimiter + _DELIMITERS
    }
    delimiter = max(layouts, key=lambda delimiter: layouts[delimiter][0])
    rows = _split(text, path, delimiter, header_line=layouts[delimiter][1])
    if not rows:
        raise InputError(f"{path} is empty")
    (_, header), *rows = rows
    width = len(header)
    named = max((index + 1 for index, name in enumerate(header) if name.strip()), default=1)
    for line, cells in rows:
        if len(cells) < named or "".join(cells[width:]).strip():
            raise InputError(
                f"{path}, line {line}: the header has {width} cells, this row {len(cells)}; "
                f"give every cell, and quote a text that holds {delimiter!r} or a line break"
            )
        if cells == header and named > 1:
            raise InputError(f"{path}, line {line}: the header stands here again; delete this line")
        if len(cells) != width:
            cells[:] = (cells + [""] * width)[:width]
        if "'" in "".join(cells):
            cells[:] = map(_unguard, cells)
    return list(map(_unguard, header)), rows


def format_delimited(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    output = io.StringIO()
    # The writer quotes only the line ends that it uses, and a lone CR must be quoted too.
    csv.writer(output, delimiter=delimiter, lineterminator="\r\n").writerows(
        ["'" + cell if looks_like_formula(cell) else cell for cell in row] for row in rows
    )
    return output.getvalue()


def looks_like_formula(cell: str) -> bool:
    """Whether a spreadsheet would run the cell, or it already has an apostrophe against that."""
    return bool(_FORMULA.match(cell)) and not _SIGNED_NUMBER.fullmatch(cell.lstrip("'"))


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell) else cell


def _find_header(
    text: str, delimiter: str, wanted: Collection[str]
) -> tuple[tuple[int, float], int]:
    """How well the delimiter fits the first rows, and the line of the header under it."""
    sample = list(islice(_rows(text[:1_000_000], delimiter), _SAMPLED_ROWS))
    if not sample:
        return (0, 0.0), 1
    width, count = Counter(len(cells) for _, cells in sample).most_common(1)[0]

    def header_merit(row: Row) -> tuple[bool, bool]:
        names = [fold_name(cell) for cell in row[1]]
        # pandas leaves the index column unnamed, while a title fills only the first cell.
        is_wide = len(names) >= width and (width == 1 or any(names[1:]))
        return any(name in wanted for name in names), is_wide

    # A title never fills its row, so the header cannot lie below the first row that is full.
    full = (len(cells) >= width and all(cells[1:]) for _, cells in sample)
    last = next((index for index, is_full in enumerate(full) if is_full), len(sample))
    header = max(sample[: last + 1], key=header_merit)
    named = sum(fold_name(cell) in wanted for cell in header[1])
    # Any delimiter that never occurs fits a lone column, so a real table must be able to beat it.
    fit = 0.5 if width == 1 else count / len(sample)
    return (named, fit if len(header[1]) >= width else 0.0), header[0]


def _split(text: str, path: Path, delimiter: str, header_line: int) -> list[Row]:
    """The rows from the header on."""
    text = "\n" * (header_line - 1) + text.split("\n", header_line - 1)[-1]
    if delimiter == "\t" and '"' in text:
        # Many TSV files do not quote, and there a text's own quote would swallow the next lines.
        plain = list(_rows(text, delimiter, quoted=False))
        if len({len(cells) for _, cells in plain}) == 1:
            with suppress(InputError):
                quoted = list(_rows(text, delimiter, strict_for=path))
                if [len(cells) for _, cells in quoted] == [len(cells) for _, cells in plain]:
                    return quoted
            return plain
    return list(_rows(text, delimiter, strict_for=path))


def _rows(
    text: str, delimiter: str, *, quoted: bool = True, strict_for: Path | None = None
) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=strict_for is not None,
    )
    line = 1
    try:
        for cells in reader:
            # A lone "" is an empty text, where nothing or only delimiters is a blank row.
            if cells == [""] or "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{strict_for}, line {line}: a quote opens here and does not close at the end of its "
            'cell; put the whole cell in quotes, and double each quote inside it ("")'
        ) from error
