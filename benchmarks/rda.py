"""How often the verdict is right on data whose answer is known, and what SST-2's labels cost.

python benchmarks/rda.py [data/sst2_sentences/stsa.binary.train]
"""

import sys
from collections.abc import Iterator
from time import process_time

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from tqdm import trange

from premise import rda
from premise.rda.features import feature_matrices
from premise.rda.inputs import Targets, tokenize_rows
from premise.rda.linear import linear_scores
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
    return format_table(["bits per label", "least", "most", "5 seeds"], rows)


def solver_times(path: str) -> str:
    """Why `rda/linear.py` exists: the default learner's fits, by us and by scikit-learn."""
    corpus = read_sst2(path)
    labels, n_train = corpus["label"].to_numpy(int), len(corpus) * 9 // 10
    matrix = feature_matrices(tokenize_rows(corpus["text"]), n_train)[-1]
    matrix = csr_matrix((matrix.data, matrix.indices.astype("i4"), matrix.indptr.astype("i4")))
    rows = []
    for solver in "premise", "liblinear", "lbfgs":
        for _ in range(2):  # the first round pays for compiling
            start = process_time()
            if solver == "premise":
                scores = linear_scores(matrix, Targets(labels[:n_train], 2), [8, 1], 5)[1] @ [-1, 1]
            else:
                for penalty in 8, 1:  # two classes share one vector of weights, hence the 2
                    model = LogisticRegression(C=2 / penalty, solver=solver)
                    model.fit(matrix[:n_train], labels[:n_train])
                scores = model.decision_function(matrix[n_train:])
            seconds = process_time() - start
        bits = np.logaddexp(0, scores * (1 - 2 * labels[n_train:])).mean() / np.log(2)
        rows.append([f"{seconds:.3f}", f"{bits:.4f}", solver])
    return format_table(["CPU seconds", "held-out bits per label", "solver"], rows)


if __name__ == "__main__":
    print(
        known_answers(),
        *(f(path) for path in sys.argv[1:] for f in (sst2_lengths, solver_times)),
        sep="\n\n",
    )
