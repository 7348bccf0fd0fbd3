"""Files are written whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from premise.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded."""
    target = Path(path)
    scratch = target.parent / f".{target.stem}.{os.getpid()}.partial{target.suffix}"
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with replacing(path) as scratch:
        # JSON input can hold half a surrogate pair, which UTF-8 cannot.
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def check_outputs(
    outputs: Iterable[str | os.PathLike[str] | None], inputs: Iterable[str | os.PathLike[str]]
) -> None:
    """Refuse, before the long work, a path that cannot be written or that would destroy data."""
    read = [Path(path) for path in inputs if Path(path).exists()]
    taken = set()
    for target in (Path(path) for path in outputs if path is not None):
        folder = target.parent
        if target.exists() and not target.is_file():
            fault = "it is a folder or a device; give a file name"
        elif target.exists() and any(map(target.samefile, read)):
            fault = "it is an input of this command; give another name"
        elif target.resolve() in taken:
            fault = "two outputs have this name; give each its own"
        elif not folder.is_dir():
            fault = f"there is no folder {folder}; create it first"
        elif not os.access(folder, os.W_OK):
            fault = f"the folder {folder} is not writable"
        else:
            taken.add(target.resolve())
            continue
        raise InputError(f"cannot write {target}: {fault}")
