"""What every miner must do. A new file in baselines/ is tested here without a further line."""

import copy
import re
from pathlib import Path

import numpy as np
import pytest

from premise import Dataset, InputError, Result
from premise.bench import Skip, Task
from premise.bench.registry import find_miners

MINERS = find_miners()
# Only a package that the project pins may be absent. Any other name could be a typo.
PINNED = re.findall(r"(.+)==", (Path(__file__).parents[2] / "constraints.txt").read_text())

# Tokens that would break a careless file format, query string or shell line.
CAUSE = ("and", "a b;'$(c)' == 雪")
FILLERS = ["0", "error", "-or-", "{output}", "\n", *(f"word{index}" for index in range(15))]


def make_dataset(empty_rows=0):
    rng = np.random.default_rng(0)
    rows = [rng.choice(FILLERS, 3).tolist() for _ in range(300)]
    errors = rng.random(300) < 0.05
    for row in range(0, 300, 5):
        rows[row] += CAUSE
        errors[row] = True
    return Dataset.from_texts([[]] * empty_rows + rows, [False] * empty_rows + errors.tolist())


def run(miner, dataset, **task):
    try:
        miner.warm_up()
        return miner.run(Task(dataset, **task))
    except Skip as reason:
        assert str(reason), "a miner that skips must say why"
        if isinstance(missing := reason.__cause__, ModuleNotFoundError):
            assert missing.name in PINNED, f"{missing}: mend the import, or pin and install it"
        pytest.skip(f"{miner.name}: {reason}")


def points_at_cause(result):
    """Whether some error pattern holds only in rows with the cause."""
    others = ~result.dataset.cover([CAUSE[:1]])
    errors = (pattern for pattern in result.patterns if pattern.direction == "error")
    return any(not pattern.cover(result.dataset)[others].any() for pattern in errors)


@pytest.fixture(params=MINERS.values(), ids=MINERS)
def miner(request):
    return request.param


def test_a_mistyped_import_fails_and_does_not_skip(tmp_path):
    (tmp_path / "typo.py").write_text("import nunpy")
    with pytest.raises(AssertionError, match="nunpy"):
        run(find_miners([tmp_path])["typo"], make_dataset())


def test_describes_itself(miner):
    assert miner.summary, "the file needs a docstring"
    assert [other.label for other in MINERS.values()].count(miner.label) == 1


def test_finds_a_plain_cause_and_counts_it_right(miner):
    dataset = make_dataset()
    result = run(miner, dataset)
    assert points_at_cause(result)
    assert (result.miner, result.n_rows) == (miner.name, len(dataset))
    assert len({frozenset(p.conditions) for p in result.patterns}) == len(result.patterns)
    for pattern in (each for each in result.patterns if not each.other_conditions):
        flags = [
            error
            for row, error in zip(dataset.texts, dataset.errors, strict=True)
            if all(len(set(row) & set(clause)) == 1 for clause in pattern.clauses)
        ]
        assert (pattern.n_errors, pattern.n_rows) == (sum(flags), len(flags))


def test_empty_rows_do_not_shift_the_flags(miner):
    assert points_at_cause(run(miner, make_dataset(empty_rows=7)))


def test_takes_vectors_that_miss_some_tokens(miner):
    rng = np.random.default_rng(0)
    vectors = {token: rng.standard_normal(8, np.float32) for token in FILLERS[2:]}
    assert points_at_cause(run(miner, make_dataset(), vectors=vectors))


def test_one_seed_gives_one_result_at_any_thread_count(miner):
    first, second = (run(miner, make_dataset(), seed=3, threads=threads) for threads in (1, 2))
    assert first.patterns == second.patterns


def test_result_survives_saving(miner, tmp_path):
    result = run(miner, make_dataset())
    result.save(tmp_path / "result.json")
    assert Result.load(tmp_path / "result.json") == result


def test_leaves_no_trace(miner, tmp_path, monkeypatch, capfd):
    dataset = make_dataset()
    run(miner, dataset)  # a first import may fill a cache in the home folder
    before = copy.deepcopy(dataset)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    run(miner, dataset)
    assert list(tmp_path.iterdir()) == []
    assert capfd.readouterr().out == "", "stdout is for the table; print to stderr"
    assert (dataset.matrix != before.matrix).nnz == 0
    assert dataset.errors.tolist() == before.errors.tolist()


@pytest.mark.parametrize(
    ("texts", "errors"),
    [
        (["a b", "a", "b"], [0, 0, 0]),
        (["a b", "a", "b"], [1, 1, 1]),
        (["", "", ""], [1, 0, 0]),
        (["a", "a", "a", "a"], [1, 0, 1, 0]),
    ],
    ids=["no errors", "only errors", "no tokens", "equal rows"],
)
def test_where_nothing_can_be_learnt_it_finds_nothing_or_says_why(miner, texts, errors):
    try:
        assert run(miner, Dataset.from_texts(texts, errors)).patterns == ()
    except InputError as refusal:
        assert len(set(errors)) == 1 or not any(texts), refusal
