"""Miners that are programs of their own."""

import json
import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from premise.bench.contract import Found, Task
from premise.errors import InputError

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LINES_OF_STDERR = 5


def run_program(words: Sequence[object], folder: Path | None = None) -> str:
    """Run a program, without a shell, and give what it printed."""
    arguments = list(map(str, words))
    try:
        done = subprocess.run(
            arguments, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
    except OSError as error:
        raise InputError(f"cannot run {arguments[0]}: {error.strerror}") from error
    if code := done.returncode:
        how = f"exited with status {code}" if code > 0 else f"was killed by signal {-code}"
        last_words = done.stderr.splitlines()[-_LINES_OF_STDERR:]
        raise InputError("\n".join([f"{arguments[0]} {how}", *last_words]))
    return done.stdout


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"cannot split the command {command!r}: {error}") from error
    for needed in ("{input}", "{output}"):
        if needed not in command:
            raise InputError(
                f"the command {command!r} lacks {needed}; write it as in "
                "'./my_miner {input} {output}'"
            )
    return words


def run_command(command: str, task: Task) -> Found:
    from premise.io.authors import write_authors_format

    words = split_command(command)
    with TemporaryDirectory(prefix="premise-") as name:
        folder = Path(name)
        values = {
            "input": folder / "data_features.dat",
            "labels": folder / "data_labels.dat",
            "vocabulary": folder / "data_vocabulary.json",
            "output": folder / "result.json",
            "seed": task.seed,
            "threads": task.threads,
        }
        write_authors_format(task.dataset, folder / "data_features.dat")
        run_program(
            [_PLACEHOLDER.sub(lambda at: str(values.get(at[1], at[0])), word) for word in words]
        )
        stored = json.loads((folder / "result.json").read_bytes())
    return [pattern["clauses"] for pattern in stored["patterns"]]
