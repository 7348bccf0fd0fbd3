import numpy as np
import pytest

from premise import Dataset, InputError
from premise.bench import Task
from premise.bench.registry import find_miners

pypremise = pytest.importorskip("pypremise")
MINER = find_miners()["pypremise"]


def with_fillers(causes, others=()):
    rng = np.random.default_rng(0)
    texts = [*causes, *others, *[""] * 400]
    rows = [text.split() + [f"w{at}" for at in rng.integers(60, size=3)] for text in texts]
    return Dataset.from_texts(rows, np.arange(len(rows)) < len(causes))


def test_gives_the_authors_patterns_on_visual7w(itemsets, real_flags, reference):
    dataset = real_flags("visual7w")
    lines = (reference / "premise" / "visual7w_overlap0.3.txt").read_text().splitlines()
    ids = (line.partition(";")[0].split(" and ") for line in lines)
    theirs = [{dataset.vocabulary[int(index)] for index in pattern} for pattern in ids]
    assert itemsets("pypremise", dataset) == theirs


def test_vectors_give_clauses():
    dataset = with_fillers(["what color", "what colour"] * 40)
    rng = np.random.default_rng(1)
    vectors = {token: rng.standard_normal(50) for token in dataset.vocabulary[::2]}
    vectors["color"] = rng.standard_normal(50)
    vectors["colour"] = vectors["color"] + 0.01
    vectors["w1"] = np.zeros(50)
    best = MINER.run(Task(dataset, vectors)).patterns[0]
    assert set(map(frozenset, best.clauses)) == {
        frozenset({"what"}),
        frozenset({"color", "colour"}),
    }


def test_overlap_is_passed_on(itemsets):
    dataset = with_fillers(["a b"] * 60, ["a"] * 200)
    assert {"a", "b"} not in itemsets("pypremise", dataset)
    assert {"a", "b"} in itemsets("pypremise", dataset, min_overlap=0.05)


def test_min_rows_hides_rare_tokens_and_keeps_the_others_names(itemsets):
    dataset = with_fillers(["a b"] * 15 + ["x y"] * 60)
    assert itemsets("pypremise", dataset) == [{"x", "y"}, {"a", "b"}]
    assert itemsets("pypremise", dataset, min_rows=16) == [{"x", "y"}]


@pytest.mark.parametrize(("status", "message"), [(0, "without writing"), (3, "status 3")])
def test_a_failed_run_is_not_taken_for_an_empty_result(
    itemsets, tmp_path, monkeypatch, status, message
):
    for name in ("Premise_Linux", "Premise_Applesilicon"):
        (tmp_path / name).write_text(f"#!/bin/sh\nexit {status}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setattr(pypremise.io, "__file__", str(tmp_path / "io.py"))
    with pytest.raises(InputError, match=message):
        itemsets("pypremise", with_fillers(["a b"] * 60))
