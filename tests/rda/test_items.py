import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from benchmarks import items as benchmark
from premise import InputError, rda
from premise.cli import main
from premise.rda.analysis import draw_arm
from premise.rda.comparison import estimate_saving
from premise.rda.inputs import tokenize_rows
from tests.rda.test_online import Spy


def scattered_items(seed, n_rows=150):
    return pd.factorize(np.random.default_rng(seed).geometric(0.04, n_rows))[0]


@pytest.mark.parametrize("seed", range(3))
def test_no_item_is_both_trained_on_and_scored(world, seed):
    spy, items = Spy(), scattered_items(seed)
    texts = list(map(str, range(150)))
    code = rda.codelength(texts, world.labels[:150], items=items, learner=spy, seed=seed)
    assert sorted(code.order) == list(range(150)) and code.ends[-1] == 150
    for (trained, scored), (start, end) in zip(spy.calls, pairwise(code.ends), strict=True):
        assert not set(items[list(trained)]) & set(items[list(scored)])
        assert not set(items[code.order[:start]]) & set(items[code.order[start:]])
        assert trained | scored == set(code.order[:end])


@pytest.mark.parametrize("regression", [False, True])
def test_copies_of_a_row_do_not_give_its_label_away(world, regression):
    texts = [f"word{row}x{row}" for row in range(100)] * 5
    labels = np.tile(np.add(world.labels[:100], regression * np.linspace(0, 1, 100)), 5)
    apart = rda.codelength(texts, labels, regression=regression, independent=True)
    together = rda.codelength(texts, labels, regression=regression)
    assert apart.curve[-1] < 0.6 and together.curve[-1] > 0.9


def test_copies_of_a_row_multiply_the_saving_and_its_error_alike():
    differences = np.random.default_rng(0).normal(size=(5, 80))
    once = estimate_saving(differences)
    copied = estimate_saving(np.tile(differences, 4), np.tile(np.arange(80), 4))
    assert copied.interval == pytest.approx(4 * np.array(once.interval))


@pytest.mark.slow
@pytest.mark.parametrize("passages", [False, True])
def test_order_that_only_tells_items_apart_does_not_help(passages):
    def helps(independent):
        return benchmark.order_helps(benchmark.draw(0, [10] * 40, passages=passages), independent)

    assert helps(independent=True) and not helps(independent=False)


def test_a_cue_is_still_found_among_items():
    assert benchmark.order_helps(benchmark.draw(0, [5] * 200, shift=5), independent=False)


@pytest.mark.parametrize("name", ["order", "column", "tag"])
def test_the_rows_of_an_item_stay_alike_in_every_arm(name):
    items = scattered_items(0)
    texts = [f"a{item} b c d e f" for item in items]
    capability = {
        "order": rda.word_order(),
        "column": rda.added_column(items),
        "tag": rda.part_of_speech("x", tags=["y x x y y y"] * len(texts)),
    }[name]
    for arm in capability.arms(texts, tokenize_rows(texts), items).values():
        assert len(set(zip(items, map(str, draw_arm(arm, 0)), strict=True))) == items.max() + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"items": [1, 2]}, "70 texts but 2 items"),
        ({"items": [1, np.nan] * 35}, "index 1 is missing"),
        ({"items": ["a", ""] * 35}, "index 1 is missing"),
        ({"items": "prompt"}, "one id a row"),
        ({"items": [1, 2] * 35}, "belong to 2 items"),
        ({"items": range(70), "independent": True}, "give one of the two"),
    ],
)
def test_bad_items_are_named(world, options, message):
    with pytest.raises(InputError, match=message):
        rda.codelength(world.texts[:70], world.labels[:70], **options)


def test_a_handful_of_texts_are_not_taken_for_the_items():
    with pytest.warns(UserWarning, match="only 2 different texts"):
        assert rda.codelength(["good", "bad"] * 50, [1, 0] * 50).curve[-1] < 0.3


@pytest.mark.parametrize(
    ("flags", "n_items"), [([], 40), (["--item", "passage"], 20), (["--independent"], 80)]
)
def test_the_command_says_how_many_items_there_are(world, tmp_path, capsys, flags, n_items):
    table = {"text": world.texts[:40] * 2, "label": world.labels[:80], "passage": [*range(20)] * 4}
    pd.DataFrame(table).to_csv(tmp_path / "rows.csv", index=False)
    output = tmp_path / "codes.json"
    assert main(["rda", str(tmp_path / "rows.csv"), "--seeds", "1", "-o", str(output), *flags]) == 0
    assert (f"form {n_items} items" in capsys.readouterr().out) == (n_items < 80)
    assert json.loads(output.read_text())["codes"][0]["n_items"] == n_items
