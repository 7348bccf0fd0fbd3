"""Summaries, the leaderboard and the figures, from made-up runs whose answers are known."""

import pandas as pd
import pytest
from scipy import stats

from premise.report.latex import to_latex
from premise.report.markdown import to_markdown
from premise.studies.benchmark import published
from premise.studies.benchmark.figures import caption, draw
from premise.studies.benchmark.ranking import all_standings, rank
from premise.studies.benchmark.records import write_records
from premise.studies.benchmark.report import leaderboard_page
from premise.studies.benchmark.tables import caveats, leaderboard, read_runs, summarise
from premise.studies.figures import save_figure

HOSTILE = "a|b <script> $x_$"


def cases(*values):
    return [{"value": v, "label": str(v), "source": None, "repetitions": 2} for v in values]


LEGEND = {
    "miners": {"absent": "Absent", "slow": "Slow", "flaky": HOSTILE, "good": "Good"},
    "cases": {"length": cases(1, 2, 3), "shift": cases(0.5)},
    "options": {("shift", "good"): {"depth": 2}},
    "stored": [],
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
                    {
                        **run,
                        "miner": "flaky",
                        "outcome": "timeout",
                        "message": "took over 9 s",
                        "f1": 0,
                    }
                    if seed
                    else {**done, "miner": "flaky", "f1": 1.0},
                ]
                if experiment == "length" and not seed:
                    records.append({**done, "miner": "slow", "f1": 1.0})
    write_records(records, tmp_path / "runs.json.xz")
    return read_runs([tmp_path / "runs.json.xz"])


def runs_of(**f1s):
    """From each miner's F1 by seed, on one problem."""
    problem = {"experiment": "length", "value": "1", "outcome": "done"}
    return pd.DataFrame(
        problem | {"miner": miner, "seed": seed, "f1": f1}
        for miner, scores in f1s.items()
        for seed, f1 in enumerate(scores)
    )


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
    board = leaderboard(runs, all_standings(runs, LEGEND), LEGEND)
    assert board["miner"].tolist()[:2] == ["good", "flaky"]
    assert board["f1"][:2].tolist() == pytest.approx([0.7, 0.5])
    assert board["rank"].fillna(0).tolist() == [1, 1, 0, 0]


def test_a_value_that_one_miner_left_out_counts_for_none(runs):
    runs.loc[(runs["miner"] == "flaky") & (runs["value"] == "3"), "f1"] = 1
    standings = rank(runs[(runs["miner"] != "good") | (runs["value"] != "3")], "f1")
    assert standings.table.loc["flaky", "length"] == 0.5
    assert set(standings.problems["value"]) == {"1", "2", "0.5"}


def test_seeds_that_only_one_miner_ran_do_not_lift_it():
    table = rank(runs_of(ours=[0.5, 0.6, 1, 1, 1], theirs=[0.6, 0.7]), "f1").table
    assert table["mean"].to_dict() == pytest.approx({"theirs": 0.65, "ours": 0.55})


def test_a_steady_small_lead_ranks_and_a_large_unsteady_one_ties():
    f1s = {
        "a": [0.5, 0.7, 0.9],
        "b": [0.49, 0.689, 0.891],
        "c": [0.1, 0.2, 1],
        "d": [0.5, 0.7, 0.9],
    }
    standings = rank(runs_of(**f1s), "f1")
    assert standings.table["rank"].to_dict() == {"a": 1, "d": 1, "c": 1, "b": 3}
    test, pair = stats.ttest_rel(f1s["a"], f1s["c"]), standings.pairs.set_index(["miner", "other"])
    expected = [*test.confidence_interval(), test.pvalue]
    assert pair.loc[("a", "c"), ["low", "high", "p_value"]].tolist() == pytest.approx(expected)


def test_runs_spared_after_failures_count_as_failed_and_cost_the_others_no_seed():
    runs = runs_of(broken=[0, 0, 0, None], sound=[1, 1, 1, 0.6])
    runs.loc[3, "outcome"] = "not run"
    assert rank(runs, "f1").table["mean"].to_dict() == pytest.approx({"sound": 0.9, "broken": 0})


def test_options_limits_skips_and_failures_are_said_in_words(runs):
    assert caveats(runs, LEGEND, ["length", "shift"]) == [
        "Absent: skipped (no program).",
        "Slow: 1 run on pattern length; not run on shift.",
        f"{HOSTILE}: 1 of 2 timed out (took over 9 s).",
        "Good: depth=2 on planted problems.",
    ]


def test_a_label_stays_text_in_the_page_and_the_figure(runs, tmp_path):
    page = leaderboard_page(runs, all_standings(runs, LEGEND), LEGEND)
    assert r"| 1= | a\|b \<script\> \$x\_\$ | 0.500 |" in to_markdown(page)
    assert "| - | Slow | - | - | - | - |" in to_markdown(page)
    assert r"1= & a\textbar{}b \textless{}script\textgreater{} \$x\_\$ & 0.500" in to_latex(page)

    panels, miners = [("length", "f1")], list(LEGEND["miners"])
    figure, shown = draw(panels, miners, summarise(runs), LEGEND)
    save_figure(figure, tmp_path / "figure.pdf")
    assert {text.get_text() for text in figure.legends[0].texts} == {"Slow", HOSTILE, "Good"}
    assert "Slow: 1 run." in caption(panels, miners, runs, LEGEND)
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
