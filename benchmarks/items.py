"""False alarms and power of `rda` and `shortcuts` where rows come in items.

python benchmarks/items.py shortcuts|order|column [--seeds 200] [--independent] [--only TEXT]
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import trange

from premise import rda, shortcuts

CUE = "cue"
_VOCABULARY = np.array([f"w{index}" for index in range(2000)])
_ZIPF = 1 / np.arange(1, 2001) / np.sum(1 / np.arange(1, 2001))


@dataclass(frozen=True)
class Sample:
    """Labels whose chance belongs to the item. Each tool writes its own texts for them."""

    items: np.ndarray
    cued: np.ndarray
    """For each item."""
    labels: list[bool]
    passages: bool
    """Whether each row adds words of its own to its item's text."""
    generator: np.random.Generator

    def words(self, n_rows: int, n_words: int) -> np.ndarray:
        return self.generator.choice(_VOCABULARY, (n_rows, n_words), p=_ZIPF)

    def item_words(self, n_words: int) -> np.ndarray:
        words = self.words(len(self.cued), n_words)
        words[self.cued, 0] = CUE
        return words

    def texts(self, of_items: np.ndarray) -> list[list[str]]:
        own = self.words(len(self.items), 4 * self.passages)
        return np.hstack([of_items[self.items], own]).tolist()

    def grouping(self, independent: bool, named: bool = False) -> dict[str, Any]:
        """Rows with the same text are left for the default to find."""
        if independent:
            return {"independent": True}
        return {"items": self.items} if self.passages or named else {}


def draw(seed: int, sizes: list[int], *, passages: bool = False, shift: float = 0.0) -> Sample:
    """With a `shift`, a third of the items are cued, which adds that much to their log-odds."""
    generator = np.random.default_rng(seed)
    items = np.repeat(np.arange(len(sizes)), sizes)
    cued = generator.random(len(sizes)) < bool(shift) / 3
    log_odds = generator.normal(-1.5, 2.5, len(sizes)) + shift * cued
    labels = generator.logistic(size=len(items)) < log_odds[items]
    return Sample(items, cued, labels.tolist(), passages, generator)


def has_significant_rule(sample: Sample, independent: bool) -> bool:
    """Any in noise; where there is a cue, that one."""
    texts = sample.texts(sample.item_words(8))
    found = shortcuts.mine(texts, sample.labels, **sample.grouping(independent))
    significant = {str(rule) for rule in found.rules + found.neutral if rule.significant}
    return CUE in significant if sample.cued.any() else bool(significant)


def order_helps(sample: Sample, independent: bool) -> bool:
    """All items have the same eight words, so only their order tells them apart, or is the cue."""
    words = sample.generator.permuted(np.tile(list("abcdefgh"), (len(sample.cued), 1)), axis=1)
    for text in np.flatnonzero(sample.cued):
        words[text] = ["a", "b", *(word for word in words[text] if word not in "ab")]
    grouping = sample.grouping(independent)
    found = rda.compare(sample.texts(words), sample.labels, rda.word_order(), **grouping)
    return found.verdict == "helps"


def column_helps(sample: Sample, independent: bool) -> bool:
    """The texts are random, so only the column tells the items apart, or holds the cue."""
    texts = sample.words(len(sample.items), 2).tolist()
    column = rda.added_column(sample.texts(sample.item_words(4)))
    found = rda.compare(texts, sample.labels, column, **sample.grouping(independent, named=True))
    return found.verdict == "helps"


def cases(n_rows: int, n_items: int, shift: float) -> dict[str, Callable[[int], Sample]]:
    """Noise has `n_rows` rows. The cue is planted among `n_items` items, however many rows."""
    return {
        "Noise, 2 rows an item": lambda seed: draw(seed, [2] * (n_rows // 2)),
        "Noise, 5 rows an item": lambda seed: draw(seed, [5] * (n_rows // 5)),
        "Noise, 10 rows an item": lambda seed: draw(seed, [10] * (n_rows // 10)),
        "Noise, 5 texts 20 times": lambda seed: draw(seed, [20] * 5 + [1] * (n_rows - 100)),
        "Noise, 10 questions a passage": lambda seed: draw(
            seed, [10] * (n_rows // 10), passages=True
        ),
        "A cue, 1 row an item": lambda seed: draw(seed, [1] * n_items, shift=shift),
        "A cue, 5 rows an item": lambda seed: draw(seed, [5] * n_items, shift=shift),
    }


TOOLS = {
    "shortcuts": (has_significant_rule, cases(1000, 300, 2.0)),
    "order": (order_helps, cases(400, 200, 5.0)),
    "column": (column_helps, cases(400, 200, 5.0)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=TOOLS)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--independent", action="store_true", help="ignore the items")
    parser.add_argument("--only", default="", help="the cases whose name holds this text")
    arguments = parser.parse_args()
    finds, samples = TOOLS[arguments.tool]
    print(f"| Data | Findings in {arguments.seeds} seeds |\n|---|--:|")
    for name, sample in ((name, each) for name, each in samples.items() if arguments.only in name):
        seeds = trange(arguments.seeds, desc=name, leave=False, disable=None)
        count = sum(finds(sample(seed), arguments.independent) for seed in seeds)
        print(f"| {name} | {count} |", flush=True)


if __name__ == "__main__":
    main()
