import json
import multiprocessing
import os

import pytest

from premise import InputError
from premise.studies.benchmark.jobs import run_job

# Notes each run in `calls`. With `armed` there, seed 2 kills the whole job, as a cluster would.
COUNTING = """
import os, pathlib, signal
HERE = pathlib.Path(__file__).parent
def warm_up():
    with (HERE / "calls").open("a") as calls: calls.write("warm ")
def mine(task):
    if task.seed == 2 and (HERE / "armed").exists():
        (HERE / "armed").unlink()
        os.killpg(0, signal.SIGKILL)
    with (HERE / "calls").open("a") as calls: calls.write(f"{task.seed} ")
    return []
"""


@pytest.fixture
def job_of(plan_of, tmp_path):
    def make(source, repetitions=4):
        (tmp_path / "trial.py").write_text(source)
        rows = {"values": [500], "repetitions": repetitions}
        return plan_of({"folders": [str(tmp_path)], "rows": rows}).jobs["rows", "trial"]

    return make


def run_until_killed(job, folder):
    def in_a_group_of_its_own():
        os.setsid()
        run_job(job, folder / "rows-trial.json.xz")

    (folder / "armed").touch()
    process = multiprocessing.get_context("fork").Process(target=in_a_group_of_its_own)
    process.start()
    process.join()
    assert process.exitcode == -9
    assert not (folder / "rows-trial.json.xz").exists()


def test_a_killed_job_goes_on_from_its_last_finished_run(job_of, records_of, tmp_path):
    job = job_of(COUNTING)
    run_until_killed(job, tmp_path)
    records = records_of(job)
    assert [(each["seed"], each["outcome"]) for each in records] == [(s, "done") for s in range(4)]
    assert (tmp_path / "calls").read_text() == "warm 0 1 warm 2 3 "
    assert not list(tmp_path.glob("*.unfinished"))


def test_runs_of_a_miner_since_edited_are_not_reused(job_of, records_of, tmp_path):
    run_until_killed(job_of(COUNTING), tmp_path)
    records_of(job_of(f"{COUNTING}# edited"))
    assert (tmp_path / "calls").read_text() == "warm 0 1 warm 0 1 2 3 "


@pytest.mark.parametrize(
    ("source", "outcomes"),
    [
        ("def mine(task): return [] if task.seed != 1 else 1 / 0", "done crash done done done"),
        ("def mine(task): return [[['no such token']]]", "crash crash crash not_run not_run"),
        ("def mine(task: return", "crash " * 5),
        ("import os; os._exit(1)", "crash " * 5),
        ("import a_package_nobody_has", "skipped " * 5),
    ],
)
def test_a_broken_miner_gives_outcomes_and_no_error(job_of, records_of, source, outcomes):
    records = records_of(job_of(source, repetitions=5))
    assert [each["outcome"].replace(" ", "_") for each in records] == outcomes.split()


def test_a_task_holds_nothing_of_the_truth(job_of, records_of, tmp_path):
    source = f"""
import json, pathlib
def mine(task):
    seen = [sorted(vars(task)), dict(task.options), dict(task.dataset.metadata)]
    pathlib.Path({str(tmp_path / "seen")!r}).write_text(json.dumps(seen))
    return []
"""
    records_of(job_of(source, repetitions=1))
    fields = ["dataset", "options", "seed", "threads", "vectors"]
    assert json.loads((tmp_path / "seen").read_text()) == [fields, {}, {}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a few words\nand some more\n", r"benchmark\.length: the corpus has too few words"),
        ("\n", r"few\.txt holds no text"),
    ],
)
def test_a_corpus_that_cannot_hold_the_problem_is_not_the_miners_failure(
    plan_of, records_of, tmp_path, text, message
):
    (tmp_path / "few.txt").write_text(text)
    few = {"few": {"path": str(tmp_path / "few.txt"), "plain_text": "sentence"}}
    job = plan_of({"corpus": "few"}, few).jobs["length", "tree"]
    with pytest.raises(InputError, match=message):
        records_of(job)
