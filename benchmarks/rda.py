"""How often the verdict is right on data whose answer is known, and what SST-2's labels cost.

python benchmarks/rda.py [data/sst2_sentences/stsa.binary.train]
"""

import sys
from collections.abc import Iterator

import numpy as np
from tqdm import trange

from premise import rda
from premise.report.terminal import format_table
from premise.studies.rda.corpora import read_sst2

N_DATA_SETS = 40
N_ROWS = 400
FILLER = [f"w{index}" for index in range(30)]


def comparisons(seed: int) -> Iterator[tuple[str, rda.Comparison]]:
    generator = np.random.default_rng(seed)
    labels = generator.integers(2, size=N_ROWS)

    def cues(words: list[str], wrong: float) -> list[str]:
        return [words[label ^ (generator.random() < wrong)] for label in labels]

    def among_filler(*words: str) -> list[str]:
        return generator.permutation([*words, *generator.choice(FILLER, 6)]).tolist()

    texts = [among_filler(cue) for cue in cues(["bad", "good"], 0.2)]
    hints, noise = cues(["no", "yes"], 0.05), generator.choice(FILLER, (N_ROWS, 3))
    yield "a helpful column", rda.compare(texts, labels, rda.added_column(hints))
    yield "a useless column", rda.compare(texts, labels, rda.added_column(noise))
    yield "order, where it is useless", rda.compare(texts, labels, rda.word_order())
    bites = [among_filler("dog", "man") for _ in labels]
    dog_first = [text.index("dog") < text.index("man") for text in bites]
    yield "order, where it decides", rda.compare(bites, dog_first, rda.word_order())


def known_answers() -> str:
    found: dict[str, list[tuple[float, bool, bool, bool]]] = {}
    for seed in trange(N_DATA_SETS, unit="data set"):
        for name, each in comparisons(seed):
            low, high = each.saving.interval
            verdicts = each.verdict == "helps", each.verdict == "hurts"
            found.setdefault(name, []).append((each.saving.bits, low <= 0 <= high, *verdicts))
    rows = []
    for name, outcomes in found.items():
        bits, *counts = np.sum(outcomes, axis=0)
        rows.append([f"{bits / N_DATA_SETS:.1f}", *(f"{count:.0f}" for count in counts), name])
    return format_table(["bits saved", "covers 0", "helps", "hurts", f"of {N_DATA_SETS}"], rows)


def sst2_lengths(path: str) -> str:
    corpus = read_sst2(path)
    shuffled = np.random.default_rng(0).permutation(corpus["label"]).tolist()
    rows = []
    for name, labels in ("SST-2", corpus["label"]), ("shuffled labels", shuffled):
        codes = [rda.codelength(corpus["text"], labels, seed=seed) for seed in range(5)]
        costs = [code.bits_per_label for code in codes]
        rows.append([*(f"{cost:.4f}" for cost in (np.mean(costs), min(costs), max(costs))), name])
    return format_table(["bits a label", "least", "most", "5 seeds"], rows)


if __name__ == "__main__":
    print(known_answers(), *map(sst2_lengths, sys.argv[1:]), sep="\n\n")
