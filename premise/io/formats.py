"""Which format a file's name stands for."""

from os import PathLike
from pathlib import Path

from premise.errors import InputError, import_extra

INPUT_FORMATS = ("csv", "tsv", "jsonl", "parquet", "conll", "txt")
OUTPUT_FORMATS = ("csv", "tsv", "jsonl", "parquet")

_ALIASES = {"json": "jsonl", "ndjson": "jsonl", "bio": "conll", "iob": "conll", "dat": "dat"}


def suffix_format(path: Path) -> str | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    return suffix if suffix in INPUT_FORMATS else _ALIASES.get(suffix)


def input_format(path: Path, format: str | None = None) -> str:
    if format is not None and format not in INPUT_FORMATS:
        raise InputError(f"format is {format!r}; choose one of {', '.join(INPUT_FORMATS)}")
    if found := format or suffix_format(path):
        return found
    if not path.exists():
        raise InputError(f"cannot read {path}: No such file or directory")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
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


def is_authors_format(source: object, format: str | None = None) -> bool:
    return (
        not format and isinstance(source, str | PathLike) and suffix_format(Path(source)) == "dat"
    )
