"""From a job's kept patterns to scores, and from a stored study to the jobs that are left."""

import json
import shlex
import sys

import pytest

import premise
from premise import InputError
from premise.bench.contract import toy_task
from premise.bench.scores import words
from premise.studies.benchmark import scoring
from premise.studies.benchmark.jobs import run_job
from premise.studies.benchmark.records import pack, read_records, write_records

WEAK = {"experiments": ["weak"], "corpus": "lee", "repetitions": 2, "only": ["greedy"]}


@pytest.fixture(scope="module")
def study(plan_of, tmp_path_factory):
    """A folder as the workflow leaves it, the job and its file."""
    folder = tmp_path_factory.mktemp("benchmark")
    job = plan_of({**WEAK, "tasks": {"weak": {"values": [0.9]}}}).jobs["weak", "greedy"]
    files = {"greedy": folder / "runs" / "weak" / "greedy.json.xz"}
    run_job(job, files["greedy"])
    (folder / "scores").mkdir()
    write_records(scoring.score_runs([job], files), folder / "scores" / "weak.json.xz")
    return folder, job, files


def test_stored_scores_serve_until_a_score_changes(study, monkeypatch):
    folder, job, files = study
    stored = read_records(folder / "scores" / "weak.json.xz")
    assert min(run["row_f1"] for run in stored) > 0.9
    assert scoring.score_runs([job], {}, stored) == stored

    monkeypatch.setattr(scoring, "_SCORING", "edited")
    monkeypatch.setattr(words, "score", lambda result, _: {"f1": -len(result.patterns)})
    again = scoring.score_runs([job], files, stored)
    assert [-run["f1"] for run in again] == [run["patterns"] for run in stored]


@pytest.mark.parametrize(
    ("change", "is_stored"),
    [
        ({}, True),
        ({"repetitions": 1}, True),
        ({"repetitions": 3}, False),
        ({"seed": 1}, False),
        ({"corpus": "ptb"}, False),
        ({"tasks": {"weak": {"values": [0.8]}}}, False),
        ({"miners": {"greedy": {"options": {"alpha": 0.5}}}}, False),
        ({"rerun": ["greedy"]}, False),
    ],
)
def test_a_job_is_stored_only_if_all_its_runs_are(study, plan_of, change, is_stored):
    config = {**WEAK, "tasks": {"weak": {"values": [0.9]}}, "stored": str(study[0]), **change}
    assert bool(plan_of(config).stored) == is_stored


def test_patterns_of_other_rows_are_refused(study, tmp_path):
    _, job, files = study
    runs = [run | {"seed": 1 - run["seed"]} for run in read_records(files["greedy"])]
    write_records(runs, tmp_path / "swapped.json.xz")
    with pytest.raises(InputError, match=r"other rows .* name greedy under benchmark\.rerun"):
        scoring.score_runs([job], {"greedy": tmp_path / "swapped.json.xz"})


def test_a_failed_run_scores_as_no_pattern_but_has_no_size(study, tmp_path):
    _, job, _ = study
    about = {"experiment": "weak", "miner": "greedy", "value": 0.9}
    runs = [about | {"seed": 0, "outcome": "timeout"}, about | {"seed": 1, "outcome": "skipped"}]
    write_records(runs, tmp_path / "runs.json.xz")
    failed, skipped = scoring.score_runs([job], {"greedy": tmp_path / "runs.json.xz"})
    assert (failed["f1"], failed["row_f1"], "patterns" in failed) == (0, 0, False)
    assert "f1" not in skipped


def test_conditions_that_are_no_words_survive_storing():
    texts = [f"w{row} " + "x " * (row % 20) for row in range(400)]
    result = premise.explain(texts, [row % 20 > 14 for row in range(400)])
    assert result.patterns[0].other_conditions
    again = scoring.unpack(json.loads(json.dumps(pack(result))), result.dataset, "test")
    assert [(str(p), p.n_errors) for p in again.patterns] == [
        (str(p), p.n_errors) for p in result.patterns
    ]


def test_a_command_takes_options_and_a_label(plan_of):
    code = "import sys; open(sys.argv[2], 'w').write(sys.argv[3])"
    found = '{"format": 1, "patterns": [{"clauses": [["{word}"]]}]}'
    command = shlex.join([sys.executable, "-c", code, "{input}", "{output}", found])
    entry = {"command": command, "label": "Echo", "options": {"word": "d"}}
    miner = plan_of({"miners": {"echo": entry}}).miners["echo"]
    assert (miner.label, str(miner.run(toy_task(word="d")).patterns[0])) == ("Echo", "d")
