"""The two promises to users of release 0.1.0: their files open whole, and their programs work."""

import json

import pytest

import premise
from premise.shortcuts import RuleSet
from tests.released import cases, program
from tests.released.surface import surface


def stored(name):
    return json.loads((cases.STORED / f"{name}.json").read_text("utf-8"))


def saved(found, folder):
    found.save(folder / "saved.json")
    return json.loads((folder / "saved.json").read_text("utf-8"))


def assert_holds(new, old, tolerance=0.0, where="the file"):
    """`new` has every value of `old`. It may have more keys, which format 1 allows."""
    if isinstance(old, dict):
        for key in old:
            assert key in new, f"{where} lacks {key!r}"
            assert_holds(new[key], old[key], tolerance, f"{where}[{key!r}]")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, tolerance, f"{where}[{index}]")
    elif isinstance(old, float):
        is_rounded = abs(old - round(old, 4)) == 0  # bits are saved to four places
        slack = 200 * tolerance * is_rounded
        assert new == pytest.approx(old, rel=tolerance, abs=slack), where
    else:
        assert new == old, where


@pytest.mark.parametrize("name", [*cases.MINED, "rules"])
def test_a_stored_file_opens_whole_and_saves_back_the_same(name, tmp_path):
    kind = RuleSet if name == "rules" else premise.Result
    assert_holds(saved(kind.load(cases.STORED / f"{name}.json"), tmp_path), stored(name))


@pytest.mark.parametrize("name", [name for name in cases.MINED if "holdout" not in name])
def test_stored_patterns_match_the_rows_that_they_counted(name):
    result, dataset = premise.Result.load(cases.STORED / f"{name}.json"), cases.load(name)
    matches = result.match(dataset)
    assert matches.sum(0).tolist() == [pattern.n_rows for pattern in result.patterns]
    assert matches[dataset.errors].sum(0).tolist() == [p.n_errors for p in result.patterns]


@pytest.mark.parametrize("name", [*cases.MINED, "rules"])
def test_mining_again_gives_the_same_patterns_and_numbers(name, tmp_path):
    found, expected = cases.mine_rules() if name == "rules" else cases.mine(name), stored(name)
    del expected["version"]
    assert_holds(saved(found, tmp_path), expected, tolerance=1e-6)


def test_every_name_argument_flag_key_and_rule_is_still_there():
    released = (cases.STORED / "surface.txt").read_text().splitlines()
    assert sorted(set(released) - set(surface())) == []


@pytest.mark.parametrize(
    "part",
    [*program.QUICK, *(pytest.param(part, marks=pytest.mark.slow) for part in program.SLOW)],
)
def test_the_program_runs(part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: True)
    part()
