import shlex
import sys
from math import comb, log2, perm

import numpy as np
import pytest

from premise import Dataset
from premise.bench import Skip, Task
from premise.bench.algorithms.grab import GrabCode, choice_bits
from premise.bench.registry import find_miners
from premise.mining.paper.kernels import integer_bits


def plain_choice_bits(n, k):
    return log2(comb(n, k)) + log2(sum(perm(n, j) / n**j for j in range(n + 1)))


def plain_rule_bits(dataset, tail):
    held = dataset.matrix.toarray()
    cells = held[dataset.errors][:, tail]
    total = held.sum() + len(held)
    name = sum(log2(total / count) for count in (len(cells), *held[:, tail].sum(axis=0)))
    costs = []
    for least in range(1, len(tail) + 1):
        holds = cells.sum(axis=1) >= least
        cost = plain_choice_bits(len(cells), int(holds.sum()))
        if len(tail) > 1:
            for wrong in (~cells[holds], cells[~holds]):
                cost += plain_choice_bits(wrong.size, int(wrong.sum()))
        costs.append(cost)
    return integer_bits(1) + integer_bits(len(tail)) + name + min(costs)


@pytest.mark.parametrize(("n", "k"), [(0, 0), (1, 1), (2, 0), (100, 7), (700, 350)])
def test_choice_bits(n, k):
    assert choice_bits(n, k) == pytest.approx(plain_choice_bits(n, k), abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tail", [(2,), (0, 1), (0, 1, 2, 7)])
def test_a_rules_cost_from_its_histogram_is_that_from_its_cells(random_dataset, seed, tail):
    dataset = random_dataset(seed)
    code = GrabCode(dataset)
    rule = code.rule(tail, sum(code.single(token).held for token in tail))
    assert rule.bits == pytest.approx(plain_rule_bits(dataset, list(tail)))


@pytest.fixture
def planted():
    def plant(length, shift):
        rng = np.random.default_rng(length)
        rows = [[f"w{word}" for word in rng.integers(300, size=6)] for _ in range(3400)]
        truth = [frozenset(f"p{number}_{at}" for at in range(length)) for number in range(12)]
        errors = np.zeros(len(rows), bool)
        for pattern in truth:
            for row in rng.choice(len(rows), 150, replace=False):
                rows[row] += pattern
                errors[row] = True
        return Dataset.from_texts(rows, errors & (rng.random(len(rows)) < shift)), set(truth)

    return plant


@pytest.mark.parametrize(("length", "shift"), [(1, 1), (2, 1), (3, 0.8), (5, 0.8), (8, 1)])
def test_recovers_planted_patterns(itemsets, planted, length, shift):
    dataset, truth = planted(length, shift)
    assert set(itemsets("grab", dataset)) == truth


def test_rules_merge_only_above_the_overlap(itemsets):
    texts = ["a b"] * 90 + ["a", "b"] * 10 + [""] * 900
    dataset = Dataset.from_texts(texts, np.arange(len(texts)) < 300)
    assert itemsets("grab", dataset, min_overlap=0.89) == [{"a", "b"}]
    assert itemsets("grab", dataset, min_overlap=0.9) == [{"a"}, {"b"}]


def test_real_flags(itemsets, real_flags):
    assert itemsets("grab", real_flags("visual7w")) == []
    found = itemsets("grab", real_flags("lxmert"))
    assert len(found) == 10
    assert {"time", "clock"} in found
    assert {"does", "sign", "say"} in found


def test_is_labelled_a_reconstruction():
    miner = find_miners()["grab"]
    assert "reconstruction" in miner.label
    assert "reconstruction" in miner.summary


def test_the_wrapper_runs_the_named_command(itemsets, random_dataset, tmp_path):
    result = tmp_path / "rules.json"
    result.write_text('{"format": 1, "patterns": [{"clauses": [["t0"], ["t1"]]}]}')
    copy = "import shutil, sys; open(sys.argv[1]); shutil.copy(*sys.argv[2:])"
    command = shlex.join([sys.executable, "-c", copy, "{input}", str(result), "{output}"])
    assert itemsets("grab_original", random_dataset(0), command=command) == [{"t0", "t1"}]


def test_the_wrapper_skips_until_configured(random_dataset):
    with pytest.raises(Skip, match="'command'"):
        find_miners()["grab_original"].run(Task(random_dataset(0)))
