"""How large the HTML report gets, and how fast it answers. docs/report.md has the figures."""

import argparse
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

import premise

CASES = [(1_000_000, 20), (20_000, 1_000), (1_000_000, 1_000)]
"""Rows and patterns."""
WORDS_A_ROW = 20
VOCABULARY = 5_000
ACTIONS = {
    "sort": "[...document.querySelectorAll('th button')][2].click()",
    "search": "searchBox.value = 'w1'; searchBox.dispatchEvent(new Event('input'))",
    "open": "document.querySelector('[aria-expanded]').click()",
}


def make_dataset(n_rows: int) -> premise.Dataset:
    """Independent words by Zipf's law, and random flags."""
    rng = np.random.default_rng(0)
    words = np.array([f"w{rank}" for rank in range(VOCABULARY)], object)
    odds = 1 / np.arange(1, VOCABULARY + 1)
    rows = rng.choice(words, (n_rows, WORDS_A_ROW), p=odds / odds.sum())
    return premise.Dataset.from_texts(map(" ".join, rows), rng.random(n_rows) < 0.2)


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    datasets = {n_rows: make_dataset(n_rows) for n_rows in {n_rows for n_rows, _ in CASES}}
    header = [
        "rows",
        "patterns",
        "MB",
        "write (s)",
        *(f"{name} (s)" for name in ("load", *ACTIONS)),
    ]
    print("| " + " | ".join(header) + " |\n" + "|--:" * len(header) + "|")
    with sync_playwright() as driver, TemporaryDirectory() as folder:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        path = Path(folder, "report.html")
        for n_rows, n_patterns in CASES:
            words = [[[f"w{rank}"]] for rank in range(n_patterns)]
            result = premise.Result.from_clauses(datasets[n_rows], words, miner="benchmark")
            times = [seconds(result.to_html, path), seconds(page.goto, path.as_uri())]
            for action in ACTIONS.values():
                drawn = "return new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
                times.append(seconds(page.evaluate, f"() => {{ {action}; {drawn} }}"))
            cells = [f"{n_rows:,}", f"{n_patterns:,}", f"{path.stat().st_size / 1e6:.1f}"]
            print("| " + " | ".join([*cells, *(f"{each:.2f}" for each in times)]) + " |")


if __name__ == "__main__":
    main()
