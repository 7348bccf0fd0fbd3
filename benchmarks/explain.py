"""The time and memory of `premise explain` on many rows, from the file to the answer."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import premise


def write_rows(sentences: Path, path: Path, n_rows: int) -> None:
    """Each row joins two real sentences. Errors rise with its length, and with the word "dog"."""
    rng = np.random.default_rng(0)
    lines = np.array(sentences.read_text("utf-8").splitlines(), object)
    texts = pd.Series(rng.choice(lines, n_rows) + " " + rng.choice(lines, n_rows))
    logits = 0.08 * texts.str.count(r"\S+") + 2 * texts.str.contains(" dog ") - 3
    pd.DataFrame({"text": texts, "error": rng.logistic(size=n_rows) < logits}).to_csv(
        path, index=False
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="a text file with one sentence a line")
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        path, saved = Path(folder, "rows.csv"), Path(folder, "result.json")
        # In a process of its own, since a child's peak memory starts at its parent's.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(write_rows, (arguments.sentences, path, arguments.rows))
        command = [sys.executable, "-m", "premise", "explain", str(path), "-o", str(saved)]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise RuntimeError(f"failed: {' '.join(command)}")
        patterns = "; ".join(map(str, premise.Result.load(saved).patterns))
    print("| Rows | Seconds | Peak GB | Patterns |\n|--:|--:|--:|---|")
    print(f"| {arguments.rows:,} | {seconds:.0f} | {usage.ru_maxrss / 1e6:.2f} | {patterns} |")


if __name__ == "__main__":
    main()
