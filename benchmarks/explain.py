"""How `explain` compares with `mine`, how it grows, and how long the command takes to start.

docs/reference/performance.md has the figures.
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

import premise

REPEATS = 5
ENOUGH_SECONDS = 4
"""A call is repeated until it has taken this long in all."""
WITHOUT_ENCODER = {"PREMISE_ENCODER_TOKENS": "0"}
LIBRARIES = """import scipy.linalg, scipy.sparse, scipy.special, numpy
from premise.mining.label.screening import add_up
add_up(numpy.zeros((1, 3)), numpy.zeros(1, numpy.uint32))"""
"""numba loads the last of itself only when the first compiled function is called."""

Line = tuple[str, float, str, float, str]
"""What was timed and its seconds, the same for what it is set beside, and a note."""


@dataclass(frozen=True)
class Tables:
    """Real texts, joined at random into as many rows as are wanted. The outcomes are drawn."""

    data: Path
    scale: float

    def rows(self, n_rows: int, n_sentences: int = 2, by_length: bool = False) -> pd.DataFrame:
        """Errors come with the word "dog" and, if `by_length`, with long rows."""
        rng, n_rows = np.random.default_rng(0), round(n_rows * self.scale)
        texts = pd.Series(map(" ".join, rng.choice(self._sentences(), (n_rows, n_sentences))))
        logits = (
            2 * texts.str.contains(" dog ") - 3 + (0.08 * texts.str.count(" ") if by_length else 1)
        )
        return pd.DataFrame({"text": texts, "error": rng.logistic(size=n_rows) < logits})

    def with_columns(self, n_columns: int) -> pd.DataFrame:
        """Categories and numbers by turns."""
        rng, table = np.random.default_rng(1), self.rows(5_000)
        draws = partial(rng.choice, list("pqrstuvw")), rng.normal
        columns = {f"c{at}": draws[at % 2](size=len(table)) for at in range(n_columns)}
        return pd.concat([table, pd.DataFrame(columns)], axis=1)

    def with_texts(self, n_texts: int) -> pd.DataFrame:
        rng, table, sentences = np.random.default_rng(1), self.rows(2_000, 1), self._sentences()
        return table.assign(
            **{f"t{at}": rng.choice(sentences, len(table)) for at in range(1, n_texts)}
        )

    def documents(self, n_words: int) -> pd.DataFrame:
        """200 of them, made of news. Nothing is planted, so `explain` looks for leads."""
        lines = (self.data / "conll2003" / "eng.train").read_text("utf-8").splitlines()
        words, rng = [line.split()[0] for line in lines if line.strip()], np.random.default_rng(0)
        starts = rng.integers(
            len(words) - 50, size=(200, max(round(n_words * self.scale) // 50, 1))
        )
        texts = [" ".join(word for at in own for word in words[at : at + 50]) for own in starts]
        return pd.DataFrame({"text": texts, "error": rng.random(200) < 0.3})

    def labelled(self, n_labels: int) -> pd.DataFrame:
        table = self.rows(30_000)[["text"]]
        return table.assign(label=np.arange(len(table)) % max(round(n_labels * self.scale), 2))

    def _sentences(self) -> Any:
        return np.array((self.data / "esnli" / "s1.test").read_text("utf-8").splitlines(), object)


def start(tables: Tables, folder: Path) -> Iterator[Line]:
    file = tables.data / "gsm8k" / "example_model_solutions.jsonl"
    flags = "--text", "question", "--correct", "175b_verification.is_correct"
    commands: dict[str, list[object]] = {
        "importing pandas and numba": ["-c", "import pandas, numba"],
        "the warm command on GSM8K": ["-m", "premise", "explain", file, *flags, "-o", folder / "o"],
        "only loading its libraries": ["-c", LIBRARIES],
    }
    rounds = [[run(each)[0] for each in commands.values()] for _ in range(REPEATS + 1)][1:]
    (peer, least), *ours = zip(
        commands, map(statistics.median, zip(*rounds, strict=True)), strict=True
    )
    for what, seconds in ours:
        yield what, seconds, peer, least, ""


def million(tables: Tables, folder: Path) -> Iterator[Line]:
    saved, measured = folder / "result.json", []
    for n_rows in 100_000, 1_000_000:
        file = written(partial(tables.rows, n_rows, by_length=True), folder)
        measured.append(run(["-m", "premise", "explain", file, "-o", saved]))
    (least, _), (seconds, gigabytes) = measured
    result = premise.Result.load(saved)
    note = f"{gigabytes:.2f} GB; {'; '.join(map(str, result.patterns))}"
    yield f"the command on {result.n_rows:,} rows", seconds, "a tenth of them", least, note


def labels(tables: Tables, folder: Path) -> Iterator[Line]:
    (least, little), (seconds, gigabytes) = (
        run(["-m", "premise", "shortcuts", written(partial(tables.labelled, n), folder)])
        for n in (100, 1_000)
    )
    note = f"{gigabytes:.2f} GB, and {little:.2f}"
    yield "`shortcuts` with 1,000 labels", seconds, "100 labels", least, note


def mine(tables: Tables, _folder: Path) -> Iterator[Line]:
    for cause, by_length in ("a word", False), ("a word and the length", True):
        table = tables.rows(200_000, by_length=by_length)
        (seconds, found), (least, _) = (
            timed(each, table) for each in (premise.explain, premise.mine)
        )
        yield f"{len(table):,} texts; {cause} as the cause", seconds, "`mine`", least, found


def growth(tables: Tables, _folder: Path) -> Iterator[Line]:
    """Without the encoder, whose work on the smaller data alone would flatter the ratios."""
    cases: list[tuple[str, Callable[[int], pd.DataFrame], int]] = [
        ("{:,} rows", tables.rows, 20_000),
        ("{:,} sentences a row", partial(tables.rows, 10_000), 2),
        ("{:,} categories and numbers", tables.with_columns, 20),
        ("{:,} columns of text", tables.with_texts, 2),
        ("200 documents of {:,} words", tables.documents, 1_000),
    ]
    for name, make, size in cases:
        with mock.patch.dict(os.environ, WITHOUT_ENCODER):
            (least, _), (seconds, found) = (
                timed(premise.explain, make(n)) for n in (size, 10 * size)
            )
        yield name.format(10 * size), seconds, name.format(size), least, found


def timed(search: Callable[..., premise.Result], table: pd.DataFrame) -> tuple[float, str]:
    """The median seconds from the texts to the result, and what was found."""
    texts = [name for name in table if name.startswith("t")]
    with mock.patch.dict(os.environ, WITHOUT_ENCODER):
        search(table[:300], text=texts[:1])  # loads the compiled code
    seconds: list[float] = []
    while len(seconds) < REPEATS and sum(seconds) < ENOUGH_SECONDS:
        begun = time.perf_counter()
        result = search(table, text=texts)
        seconds.append(time.perf_counter() - begun)
    return statistics.median(seconds), f"{len(result.patterns)} patterns, {len(result.leads)} leads"


def run(arguments: Sequence[object]) -> tuple[float, float]:
    """The seconds and the peak GB of a Python process, which may keep its bytecode."""
    command, begun = [sys.executable, *map(str, arguments)], time.perf_counter()
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"failed: {' '.join(command)}")
    return time.perf_counter() - begun, usage.ru_maxrss * 1024 / 1e9


def written(make: Callable[[], pd.DataFrame], folder: Path) -> Path:
    """In a process of its own, since a child's peak memory starts at its parent's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(write, (make, folder / "rows.csv"))
    return folder / "rows.csv"


def write(make: Callable[[], pd.DataFrame], path: Path) -> None:
    make().to_csv(path, index=False)


def main() -> None:
    parts = {part.__name__: part for part in (start, million, labels, mine, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with esnli, conll2003 and gsm8k")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--scale", type=float, default=1, help="a factor on the data's size")
    arguments = parser.parse_args()
    tables = Tables(arguments.data, arguments.scale)
    print("| What | Seconds | Beside | Seconds | Ratio | Note |\n|---|--:|---|--:|--:|---|")
    for name in (name for name in parts if name in arguments.only):
        with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            for what, seconds, peer, least, note in parts[name](tables, Path(folder)):
                cells = what, f"{seconds:.3g}", peer, f"{least:.3g}", f"{seconds / least:.1f}", note
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
