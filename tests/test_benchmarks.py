"""The manual's benchmark commands, on little data. Nothing here looks at a time."""

import importlib
import shutil
import sys
from functools import partial
from itertools import pairwise

import pytest

import premise
from premise.tables.authors import write_authors_format
from tests.pages import BENCHMARK, ROOT, commands


@pytest.fixture
def table_of(monkeypatch, capsys):
    def run(name, *more):
        [command] = commands(rf"{BENCHMARK}{name}\b")
        monkeypatch.setattr(sys, "argv", [*command.replace(" -m ", " ").split()[1:], *more])
        importlib.import_module(f"benchmarks.{name}").main()
        return [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()[2:]]

    return run


def test_each_command_has_a_test_here():
    names = "calibration|causes|explain|families|load|parity|report|speed|scale|shortcuts"
    names += "|gate|records|scores|sizes"
    assert commands(BENCHMARK) == commands(rf"{BENCHMARK}({names})\b")


def test_speed_has_a_row_for_the_peer_in_each_case(tmp_path, monkeypatch, table_of):
    from benchmarks import speed

    flags = tmp_path / "data" / "flags"
    flags.mkdir(parents=True)
    reviews = premise.load(ROOT / "examples" / "reviews.csv")
    for name in ("ner", "lxmert"):
        write_authors_format(reviews, flags / f"{name}_features.dat")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(speed, "in_new_process", lambda function, *given: function(*given))
    monkeypatch.setattr(speed, "LEAST_SECONDS", 0)
    monkeypatch.setattr(speed, "REPEATS", 1)
    # One warm command, in place of twelve of which three compile.
    monkeypatch.setattr(
        speed, "time_commands", lambda path: [("command", *speed.time_command(path, ["mine"], ""))]
    )
    rows = table_of("speed", "--ner")
    assert [row[0] for row in rows if row[1] == "pypremise"] == ["ner", "lxmert"]
    assert len(rows) == 11 and not any(row[4].startswith("0 ") for row in rows)


def test_scale_plants_a_pair_that_we_find(monkeypatch, table_of):
    from benchmarks import scale

    monkeypatch.setattr(scale, "GROWTH", [])
    monkeypatch.setattr(scale, "BESIDE_PEERS", scale.Case(1_000, length=3, vocabulary=2_000))
    found = {row[0]: row[-1] for row in table_of("scale", "--peers")}
    assert list(found) == ["paper", "label", "sliceline", "pysubgroup"]
    assert found["paper"] == found["label"] == "True"


def test_causes_are_found_at_each_size(monkeypatch, table_of):
    from benchmarks import causes

    monkeypatch.setattr(causes, "SIZES", (10, 20))
    assert [(row[0], row[-1]) for row in table_of("causes")] == [("10", "10"), ("20", "20")]


def test_explain_finds_what_is_planted_in_spliced_texts(tmp_path, monkeypatch, mirror, table_of):
    from benchmarks import explain

    (tmp_path / "data").symlink_to(mirror)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(explain, "REPEATS", 1)
    monkeypatch.setenv("PREMISE_ENCODER_TOKENS", "0")
    large, *others = table_of("explain", "--scale", "0.01", "--only", "million", "labels", "mine")
    assert "tokens > " in large[-1] and "dog" in large[-1]
    assert [row[2] for row in others] == ["100 labels", "`mine`", "`mine`"]


def test_shortcuts_counts_what_its_peer_counts(tmp_path, monkeypatch, mirror, table_of):
    (tmp_path / "data").symlink_to(mirror)
    monkeypatch.chdir(tmp_path)
    rows = table_of("shortcuts", "--claims", "2000", "--repeats", "1")
    assert [row[0] for row in rows] == ["2,000 spliced"] * 3 + ["2,000 repeated"] * 3


def test_report_measures_a_page_in_a_browser(monkeypatch, table_of):
    from benchmarks import report

    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    monkeypatch.setattr(report, "CASES", [(200, 20)])
    [row] = table_of("report")
    assert row[0] == "200" and 0 < float(row[2]) < 1 and "not counted" not in row


def test_load_counts_the_errors_that_its_peer_does(tmp_path):
    from benchmarks import load

    load.write_rows(tmp_path / "rows.csv", 200)
    assert load.ours()(tmp_path / "rows.csv") == load.peer()(tmp_path / "rows.csv") > 0


def test_calibration_counts_each_case(tmp_path, monkeypatch, mirror, table_of):
    from benchmarks import calibration

    (tmp_path / "data").symlink_to(mirror)
    monkeypatch.chdir(tmp_path)
    # The other kinds are tested elsewhere, and take seconds.
    monkeypatch.setattr(calibration, "explain", partial(calibration.explain, conditions=["words"]))
    counts = {(row[0], row[1]): row[2] for row in table_of("calibration", "--seeds", "1")}
    assert len(counts) == 16
    assert counts["10-copies", "mine --independent"] == "1 of 1"


def test_families_fool_only_a_search_that_ignores_them(tmp_path, monkeypatch, mirror, table_of):
    (tmp_path / "data").symlink_to(mirror)
    monkeypatch.chdir(tmp_path)
    rows = table_of("families", "--seeds", "1", "--only", "greetings", "cause-greetings")
    assert [row[1] for row in rows if row[2] == "1 of 1"] == [
        "mine --independent",
        "explain finds it",
    ]


@pytest.mark.parametrize(
    ("name", "case", "expected"),
    [
        ("gate", "collapse-amid-gains", ["the gate fails", "1 of 1"]),
        ("scores", "word_error_rate", ["the cause is found", "1 of 1"]),
        ("sizes", "five-values", ["100.0%", "100.0%"]),
        ("records", "suspects", ["96%", "72%"]),
    ],
)
def test_a_plain_case_comes_out_right(
    name, case, expected, tmp_path, monkeypatch, mirror, table_of
):
    (tmp_path / "data").symlink_to(mirror)
    monkeypatch.chdir(tmp_path)
    rows = table_of(name, "--seeds", "1", "--only", case)
    assert any(list(pair) == expected for row in rows for pair in pairwise(row))


def test_parity_scores_both_searches(tmp_path, monkeypatch, mirror, table_of):
    (tmp_path / "data").symlink_to(mirror)
    monkeypatch.chdir(tmp_path)
    [row] = table_of("parity", "--seeds", "1", "--only", "rows")
    assert min(map(float, row[2:])) > 0.9


def test_languages_reads_debians_sayings_and_descriptions(tmp_path):
    from benchmarks import languages

    (sayings := tmp_path / "fortunes" / "es").mkdir(parents=True)
    (sayings / "amor.fortunes").write_text("Uno\ny dos.\n\t-- Autor\n%\nTres.\n", "utf-8")
    (sayings / "amor.fortunes.dat").write_bytes(b"\0")
    packages = "Package: a\nSection: games\n\nPackage: a-doc\nSource: a\nSection: doc\n"
    (tmp_path / "Packages").write_text(packages)
    entry = "Package: {}\nDescription-md5: 0\nDescription-de: {}\n Es\n läuft.\n .\n Mehr.\n\n"
    described = entry.format("a", "Spiel") + entry.format("a-doc", "Hilfe")
    (tmp_path / "Translation-de").write_text(described, "utf-8")
    assert languages.sayings("es", tmp_path) == {"Uno y dos.": "amor", "Tres.": "amor"}
    assert languages.descriptions("de", tmp_path) == {"Spiel. Es läuft.": "games"}
