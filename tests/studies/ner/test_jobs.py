from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import premise
from premise import Dataset, Result
from premise.errors import InputError
from premise.studies.ner.arms import ARMS, Pool
from premise.studies.ner.tables import summarise


@pytest.fixture(scope="module")
def pool():
    """Rows that start with a, b or c are long and wrong; `rare` is in two rows."""
    starts = ["a", "b", "c", "d", "e", "f"] * 30
    texts = [
        (start, f"w{row}", *"x" * (9 if start < "e" else 1)) for row, start in enumerate(starts)
    ]
    texts[:2] = [(*text, "rare") for text in texts[:2]]
    mined = Dataset.from_texts(texts, [start < "d" for start in starts])
    found = {"paper": [[["e"]], [["a"]], [["b"]], [["c"]]], "label": [[["rare"]]]}
    results = {name: Result.from_clauses(mined, one, miner=name) for name, one in found.items()}
    results["explain"] = premise.explain(texts, [s < "c" for s in starts], conditions=["words"])
    return Pool(texts, -np.arange(len(texts), dtype=float), results, patterns=2, per_pattern=5)


@pytest.mark.parametrize(("arm", "design"), [(arm, each) for arm in ARMS for each in ARMS[arm]])
def test_every_arm_spends_the_same_budget_and_follows_its_seed(pool, arm, design):
    first, again, other = (set(pool.choose(arm, seed, design)[0]) for seed in (0, 0, 1))
    assert len(first) == 10
    assert first == again
    if arm != "explain_confidence" or design == "sample":
        assert (first == other) == (arm == "least_confident")


@pytest.mark.parametrize("design", ARMS["explain"])
def test_explain_picks_likely_errors_and_confidence_the_doubtful_among_them(pool, design):
    alone, joined = (pool.choose(arm, 0, design)[0] for arm in ("explain", "explain_confidence"))
    for rows in (alone, joined):
        assert sum(pool.texts[row][0] in "ab" for row in rows) >= 8
    assert min(joined) > 70 > min(alone)


def test_the_best_error_patterns_get_equal_shares(pool):
    rows, filled = pool.choose("paper", 0)
    assert (Counter(pool.texts[row][0] for row in rows), filled) == ({"a": 5, "b": 5}, 0)


def test_a_shortfall_is_filled_and_recorded(pool):
    rows, filled = pool.choose("label", 0)
    assert (set(rows[:2]), filled) == ({0, 1}, 8)


def test_the_length_arm_matches_lengths_and_not_words(pool):
    guided, matched = (pool.choose(arm, 3)[0] for arm in ("paper", "random_length"))
    assert sorted(pool.lengths[matched]) == sorted(pool.lengths[guided])
    assert {pool.texts[row][0] for row in matched} - {"a", "b"}


def test_the_least_confident_come_first(pool):
    assert pool.choose("least_confident", 0)[0].tolist() == list(range(179, 169, -1))


def test_a_budget_beyond_the_pool_is_refused(pool):
    with pytest.raises(InputError, match="need 250 sentences, but the pool has 180"):
        replace(pool, patterns=50)


def test_the_interval_is_paired_by_seed():
    random, paper = [0.5, 0.6, 0.7], [0.52, 0.63, 0.71]
    counts = ["sentences", "tokens", "entities", "wrong_sentences", "missed_entities"]
    runs = pd.DataFrame(
        {"target": "t", "arm": ["random"] * 3 + ["paper"] * 3, "seed": [0, 1, 2, 2, 1, 0]}
        | {"f1": random + paper[::-1], "conll_f1": 0.8, "filled_at_random": 0}
        | dict.fromkeys(counts, 1)
    )
    scores = pd.DataFrame(
        {"tagger": "bilstm", "mode": "lenient", "f1": [0.4, 0.45, 0.9]}
        | {"corpus": ["t", "t", "conll2003"], "split": ["test", "mine", "dev"]}
    )
    table = summarise(runs, scores).set_index("arm")
    interval = stats.ttest_rel(paper, random).confidence_interval()
    assert table.loc["paper", ["lead_low", "lead_high"]].tolist() == pytest.approx(list(interval))
    assert table.loc["random", "standard_error"] == pytest.approx(0.1 / 3**0.5)
    assert table.loc["untuned", ["f1", "conll_f1"]].tolist() == [0.4, 0.9]
