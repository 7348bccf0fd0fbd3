"""Summaries, the leaderboard and the figures, from made-up runs whose answers are known."""

import json

import pandas as pd
import pytest

from premise.studies.benchmark import published
from premise.studies.benchmark.figures import draw
from premise.studies.benchmark.report import leaderboard_page
from premise.studies.benchmark.tables import caveats, leaderboard, read_runs, summarise
from premise.studies.figures import save_figure

NO_CEILING = pd.DataFrame(columns=["value", "all_words_bits"])
HOSTILE = "a|b <script> $x_$"


def cases(*values):
    return [{"value": value, "source": None, "repetitions": 2} for value in values]


LEGEND = {
    "miners": {"absent": "Absent", "slow": "Slow", "flaky": HOSTILE, "good": "Good"},
    "cases": {"length": cases(1, 2, 3), "shift": cases(0.5)},
    "options": {("shift", "good"): {"depth": 2}},
}


@pytest.fixture
def runs(tmp_path):
    records = []
    for experiment, its_cases in LEGEND["cases"].items():
        for case in its_cases:
            for seed in range(2):
                run = {"experiment": experiment, "value": case["value"], "seed": seed}
                done = {**run, "outcome": "done", "seconds": 2.0}
                records += [
                    {**run, "miner": "absent", "outcome": "skipped", "message": "no program"},
                    {
                        **done,
                        "miner": "good",
                        "f1": 0.8 + seed / 5 if experiment == "length" else 0.5,
                    },
                    {**run, "miner": "flaky", "outcome": "timeout", "message": "took over 9 s"}
                    if seed
                    else {**done, "miner": "flaky", "f1": 1.0},
                ]
                if experiment == "length" and not seed:
                    records.append({**done, "miner": "slow", "f1": 1.0})
    (tmp_path / "runs.json").write_text(json.dumps(records))
    return read_runs([tmp_path / "runs.json"])


def test_a_failure_counts_against_f1_but_not_in_the_time(runs):
    points = summarise(runs).set_index(["experiment", "value", "miner", "metric"])
    assert points.loc["length", "1", "flaky", "f1"][["mean", "runs", "failed"]].tolist() == [
        0.5,
        2,
        1,
    ]
    assert points.loc["length", "1", "flaky", "seconds"][["mean", "runs"]].tolist() == [2, 1]
    assert points.loc["length", "1", "good", "f1"]["sd"] == pytest.approx(0.02**0.5)


def test_sweeps_weigh_the_same_and_leaving_one_out_earns_no_rank(runs):
    board = leaderboard(runs, LEGEND)
    assert board["miner"].tolist() == ["good", "flaky", "absent", "slow"]
    assert board["f1"][:2].tolist() == pytest.approx([0.7, 0.5])
    assert board["rank"].fillna(0).tolist() == [1, 2, 0, 0]


def test_leaving_out_a_value_earns_no_score_for_its_sweep(runs):
    board = leaderboard(runs[(runs["miner"] != "good") | (runs["value"] != "3")], LEGEND)
    good = board.set_index("miner").loc["good"]
    assert (pd.isna(good["f1"]), pd.isna(good["f1/length"]), good["f1/shift"]) == (True, True, 0.5)


def test_options_limits_skips_and_failures_are_said_in_words(runs):
    assert caveats(runs, LEGEND, ["length", "shift"]) == [
        "Absent: skipped (no program).",
        "Slow: 1 run on pattern length; not run on shift.",
        f"{HOSTILE}: 1 of 2 timed out (took over 9 s).",
        "Good: depth=2 on shift.",
    ]


def test_a_label_stays_text_in_the_page_and_the_figure(runs, tmp_path):
    page = leaderboard_page(leaderboard(runs, LEGEND), runs, NO_CEILING, LEGEND)
    assert r"| 2 | a\|b \<script\> \$x\_\$ | 0.500 | 0.500 | 0.500 |" in page
    assert "| - | Slow | - | 1.000 | - |" in page

    figure, shown = draw([("length", "f1")], summarise(runs), runs, NO_CEILING, LEGEND)
    save_figure(figure, tmp_path / "figure.pdf")
    legend = {text.get_text() for text in figure.legends[0].texts}
    assert legend == {"Slow", HOSTILE, "Good", "a run failed"}
    assert "Slow: 1 run." in figure.texts[0].get_text()
    assert len(shown) == 9


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (["what is color|colour", "colour|color what"], "exact"),
        (["what is color|colour", "what color"], "inside a longer one"),
        (["what color|colour|hue"], "inside a longer one"),
        (["what color", "what"], "other clause words"),
        (["what", "color|colour", "what|color"], "not found"),
        ([], "not found"),
    ],
)
def test_a_published_pattern_gets_its_best_verdict(found, verdict):
    wanted = published.parse("what color|colour")
    assert published.look_for(wanted, list(map(published.parse, found)))[0] == verdict


@pytest.mark.parametrize("name", published.TABLE_3)
def test_the_published_patterns_lean_to_errors_in_the_real_flags(real_flags, name):
    dataset = real_flags(name)
    for text in published.TABLE_3[name]:
        assert dataset.errors[dataset.cover(published.parse(text))].mean() > dataset.errors.mean()
