"""How the label search's time grows with the number of true causes."""

import time

import numpy as np

import premise

SIZES = 100, 250, 500, 1000
ROWS_A_CAUSE = 100
ROWS_WITH_A_CAUSE = 40
WORDS_A_ROW = 12
VOCABULARY = 5000
REPEATS = 3


def make_dataset(n_causes: int) -> premise.Dataset:
    """Words by Zipf's law. Each cause is one more word, which takes errors from 5% to 90%."""
    rng = np.random.default_rng(0)
    n_rows, weights = n_causes * ROWS_A_CAUSE, 1 / np.arange(1, VOCABULARY + 1)
    drawn = rng.choice(VOCABULARY, (n_rows, WORDS_A_ROW), p=weights / weights.sum())
    texts = [[f"w{word}" for word in row] for row in drawn]
    rates = np.full(n_rows, 0.05)
    for cause in range(n_causes):
        rows = rng.choice(n_rows, ROWS_WITH_A_CAUSE, replace=False)
        rates[rows] = 0.9
        for row in rows:
            texts[row].append(f"cause{cause}")
    return premise.Dataset.from_texts(texts, rng.random(n_rows) < rates)


def measure(dataset: premise.Dataset) -> tuple[float, int]:
    """The least seconds, and the number of causes that are a pattern of their own."""
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        patterns = premise.mine(dataset).patterns
        seconds.append(time.perf_counter() - start)
    return min(seconds), sum(str(each).removeprefix("cause").isdigit() for each in patterns)


def main() -> None:
    measured = {size: measure(make_dataset(size)) for size in SIZES}
    print("| Causes | Rows | Seconds | Times the first | Found |\n" + "|--:" * 5 + "|")
    for size, (seconds, n_found) in measured.items():
        ratio = seconds / measured[SIZES[0]][0]
        print(f"| {size:,} | {size * ROWS_A_CAUSE:,} | {seconds:.3g} | {ratio:.1f} | {n_found:,} |")


if __name__ == "__main__":
    main()
