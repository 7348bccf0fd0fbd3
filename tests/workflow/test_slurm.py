"""Against the one-node cluster that .ci/slurm starts. A real cluster is never used."""

import shutil
import subprocess

import pandas as pd
import pytest

CONFIG = {
    "benchmark": {
        "experiments": ["shift"],
        "corpus": "lee",
        "repetitions": 2,
        "shift": {"values": [0.8]},
        "only": ["premise", "tree"],
        "memory_mb": 1000,
    }
}
# This cluster keeps no accounts, and a test need not wait 40 s between two looks at the queue.
ON_SLURM = (
    "--profile profiles/slurm --slurm-status-command squeue "
    "--slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2"
)


@pytest.fixture(autouse=True)
def needs_the_test_cluster():
    if not shutil.which("scontrol"):
        pytest.skip("Slurm is not installed; .ci/slurm sets up a one-node cluster")
    shown = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True)
    if "premise-test" not in shown.stdout:
        pytest.skip("the test cluster is not running; .ci/slurm starts it")


def scores(clone, name):
    runs = pd.read_csv(clone.folder / "results" / name / "benchmark" / "runs.csv")
    return runs.drop(columns=["seconds", "peak_mb"])


def test_the_cluster_gives_the_scores_of_a_local_run(clone):
    clone.snakemake({**CONFIG, "name": "local"})
    output = clone.snakemake({**CONFIG, "name": "cluster"}, ON_SLURM)
    assert output.count("has been submitted with SLURM jobid") == 3
    local = scores(clone, "local")
    assert list(local["outcome"]) == ["done"] * 4
    pd.testing.assert_frame_equal(scores(clone, "cluster"), local)


def test_a_failing_job_is_reported_under_an_account_that_sacctmgr_is_silent_about(clone):
    for program in ("sacctmgr", "sshare"):
        (clone.folder / program).write_text("#!/bin/sh\n")
        (clone.folder / program).chmod(0o755)
    clone.environment["PATH"] = f"{clone.folder}:{clone.environment['PATH']}"
    (clone.folder / "few.txt").write_text("too few words\n")
    config = {
        "datasets": {"few": {"path": "few.txt", "plain_text": "sentence"}},
        "benchmark": {**CONFIG["benchmark"], "corpus": "few"},
    }
    target = "results/test/benchmark/runs/shift/tree.json"
    arguments = f"{target} {ON_SLURM} --retries 0 --default-resources slurm_account=lab"
    output = clone.snakemake(config, arguments, succeeds=False)
    assert "SLURM status is: 'FAILED'" in output
    assert "the corpus has too few words" in output
