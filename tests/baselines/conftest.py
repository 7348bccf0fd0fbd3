import numpy as np
import pytest

from premise import Dataset
from premise.bench import Skip, Task
from premise.bench.registry import find_miners


@pytest.fixture(scope="session")
def itemsets():
    """Runs a built-in miner and gives each pattern as a set of tokens, best first."""

    def run(name, dataset, **options):
        try:
            result = find_miners()[name].run(Task(dataset, options=options))
        except Skip as reason:
            pytest.skip(f"{name} {reason}")
        return [frozenset(token for (token,) in pattern.clauses) for pattern in result.patterns]

    return run


@pytest.fixture(scope="session")
def published(reference):
    """The authors' tree or subgroup patterns. "and" both joins the words and is one."""

    def read(miner, data):
        text = (reference / "published" / f"{miner}_{data}.txt").read_text("utf-8")
        lines = text.partition("Num pattern:")[0].splitlines()
        return [frozenset(line.split()[::2]) for line in lines]

    return read


@pytest.fixture(scope="session")
def random_dataset():
    """Few tokens of uneven frequency, some of which bear on the flags."""

    def make(seed, rows=80, tokens=8):
        rng = np.random.default_rng(seed)
        held = rng.random((rows, tokens)) < rng.uniform(0.05, 0.7, tokens)
        held[:, -1] = [held[:, -1], held[:, 0], True][seed % 3]  # a twin, or a token in every row
        errors = rng.random(rows) < np.where(held[:, 0] & held[:, 1] | held[:, 2], 0.9, 0.1)
        return Dataset.from_texts(
            [[f"t{at}" for at in np.flatnonzero(row)] for row in held], errors
        )

    return make
