"""The arguments that say what to read, shared by the commands."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import premise
from premise.core.columns import Columns
from premise.io import name_columns
from premise.io.authors import authors_files
from premise.io.formats import INPUT_FORMATS, is_authors_format

if TYPE_CHECKING:
    import pandas as pd

_TEXT_OPTIONS = {
    "text": "a column of texts; repeat for several",
    "tokens": "a column of your own tokens, as lists or between spaces",
    "category": "a column whose values are tokens, as in topic=sport",
}
_FLAG_OPTIONS = {
    "error": "true where the model was wrong (1/0, true/false, yes/no)",
    "correct": "true where the model was right",
    "gold": "the true labels or tags, to compare with --pred",
    "pred": "the model's labels or tags",
    "group": "two groups to tell apart, such as two models or prompts",
}


def add_input_arguments(
    parser: ArgumentParser, *, flags: bool = True, lowercase: bool = True
) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a CSV, TSV, JSON Lines, Parquet or CoNLL file, or NAME_features.dat",
    )
    reading = parser.add_argument_group(
        "what to read", "Columns with usual names, such as 'text', are found by themselves."
    )
    for name, help in _TEXT_OPTIONS.items():
        reading.add_argument(f"--{name}", metavar="COL", action="append", help=help)
    if lowercase:
        reading.add_argument("--lowercase", action="store_true", help="ignore the case of texts")
    reading.add_argument("--format", choices=INPUT_FORMATS, help="default: by the file's suffix")
    reading.add_argument("--encoding", metavar="NAME", help="of a text file (default: utf-8)")
    if not flags:
        return
    flagging = parser.add_argument_group("which rows are errors")
    for name, help in _FLAG_OPTIONS.items():
        flagging.add_argument(f"--{name}", metavar="COL", help=help)
    flagging.add_argument(
        "--groups",
        nargs=2,
        metavar=("A", "B"),
        help="two values of --group or, without it, two text columns",
    )
    flagging.add_argument(
        "--exact",
        action="store_true",
        help="compare --gold and --pred as written: case and spaces count, tags go one by one",
    )


def load_input(arguments: Namespace) -> premise.Dataset:
    return premise.load(
        arguments.file,
        lowercase=arguments.lowercase,
        format=arguments.format,
        encoding=arguments.encoding,
        **_column_options(arguments),
    )


def open_input(arguments: Namespace, mined: Columns) -> tuple["pd.DataFrame", Columns]:
    """The table, and those of its columns that the user says differ from the mined ones."""
    from premise.io.reading import open_table

    columns = name_columns(**_column_options(arguments))
    table = open_table(
        arguments.file, columns, mined, format=arguments.format, encoding=arguments.encoding
    )
    return table, columns


def input_files(arguments: Namespace) -> tuple[Path, ...]:
    """What no output may replace."""
    if is_authors_format(arguments.file, arguments.format):
        return authors_files(arguments.file)
    return (Path(arguments.file),)


def _column_options(arguments: Namespace) -> dict[str, Any]:
    names = *_TEXT_OPTIONS, *_FLAG_OPTIONS, "groups", "exact"
    return {name: getattr(arguments, name) for name in names if name in arguments}
