"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from premise.core.columns import fold_name
from premise.errors import InputError

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20  # lines
_LONGEST_CELL = 2**31 - 1
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-][\d.,]+(e[+-]?\d+)?", re.IGNORECASE)


def parse_delimited(
    text: str, path: Path, usual_delimiter: str, wanted: Collection[str]
) -> tuple[list[str], list[Row]]:
    """The header and the rows. `wanted` holds names that help to tell the header from a title."""
    csv.field_size_limit(_LONGEST_CELL)
    header_line, delimiter = _find_header(text, usual_delimiter + _DELIMITERS, wanted)
    rows = _split(text, path, delimiter, header_line)
    if not rows:
        raise InputError(f"{path} is empty")
    (header_line, header), *rows = rows
    width, named = len(header), _filled_width(header)
    for line, cells in rows:
        if len(cells) < named or "".join(cells[width:]).strip():
            raise InputError(
                f"{path}, line {line}: the header (line {header_line}) has {width} cells, this row "
                f"{len(cells)}; give every cell, quote a text that holds {delimiter!r} or a line "
                "break, and delete any title or footer"
            )
        if cells == header and named > 1:
            raise InputError(f"{path}, line {line}: the header stands here again; delete this line")
        if len(cells) != width:
            cells[:] = (cells + [""] * width)[:width]
        if "'" in "".join(cells):
            cells[:] = map(_unescape_formula, cells)
    return list(map(_unescape_formula, header)), rows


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


def _unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell) else cell


def _find_header(text: str, delimiters: str, wanted: Collection[str]) -> tuple[int, str]:
    """The line and delimiter that give the most wanted names; on a tie, the first line."""
    candidates, widest = [], 0
    for number, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        splits = {each: next(csv.reader([line], delimiter=each)) for each in delimiters}
        delimiter, cells = max(splits.items(), key=lambda split: len(split[1]))
        # A title is narrower than the header, so a row of data cannot pass for it.
        if _filled_width(cells) > widest:
            widest = _filled_width(cells)
            candidates.append((sum(fold_name(cell) in wanted for cell in cells), number, delimiter))
    return max(candidates, key=lambda candidate: candidate[0], default=(0, 1, delimiters[0]))[1:]


def _filled_width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _split(text: str, path: Path, delimiter: str, header_line: int) -> list[Row]:
    """The rows from the header on."""
    text = "\n" * (header_line - 1) + text.split("\n", header_line - 1)[-1]
    if delimiter == "\t" and '"' in text:
        # Many TSV files do not quote, and there a text's own quote would swallow the next lines.
        plain = list(_rows(text, path, delimiter, quoted=False))
        if len({len(cells) for _, cells in plain}) == 1:
            with suppress(InputError):
                quoted = list(_rows(text, path, delimiter))
                if [len(cells) for _, cells in quoted] == [len(cells) for _, cells in plain]:
                    return quoted
            return plain
    return list(_rows(text, path, delimiter))


def _rows(text: str, path: Path, delimiter: str, *, quoted: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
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
            f"{path}, line {line}: a quote opens here and does not close at the end of its "
            'cell; put the whole cell in quotes, and double each quote inside it ("")'
        ) from error
