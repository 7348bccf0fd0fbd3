"""Which format a file's name stands for."""

from os import PathLike
from pathlib import Path

from premise.errors import InputError, import_extra

INPUT_FORMATS = ("csv", "tsv", "jsonl", "parquet", "conll", "txt")
OUTPUT_FORMATS = ("csv", "tsv", "jsonl", "parquet")

_ALIASES = {
    "tab": "tsv",
    "json": "jsonl",
    "ndjson": "jsonl",
    "pq": "parquet",
    "bio": "conll",
    "iob": "conll",
}


def input_format(path: Path, format: str | None = None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    format = format or _ALIASES.get(suffix, suffix)
    if format in INPUT_FORMATS:
        return format
    if not path.exists():
        raise InputError(f"cannot read {path}: No such file or directory")
    if suffix in ("xlsx", "xls", "ods", "numbers"):
        raise InputError(f"{path} is a workbook; save its sheet as CSV (UTF-8) and give that")
    raise InputError(
        f"cannot tell the format of {path}; give --format with one of {', '.join(INPUT_FORMATS)}"
    )


def output_format(path: str | PathLike[str]) -> str:
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in OUTPUT_FORMATS:
        endings = ", ".join(f".{name}" for name in OUTPUT_FORMATS)
        raise InputError(f"cannot write {path}: end its name in one of {endings}")
    if format == "parquet":
        import_extra("pyarrow", "parquet")
    return format


def is_authors_format(source: object) -> bool:
    return isinstance(source, str | PathLike) and Path(source).suffix.lower() == ".dat"
