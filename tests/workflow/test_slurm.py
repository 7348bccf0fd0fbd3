"""Against the one-node cluster that .ci/slurm starts. A real cluster is never used."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

# A test need not wait 40 s between two looks at the queue.
ON_SLURM = (
    "--profile profiles/slurm --default-resources slurm_account=lab "
    "--slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2"
)


@pytest.fixture(autouse=True)
def needs_the_test_cluster():
    if not shutil.which("scontrol"):
        pytest.skip("Slurm is not installed; .ci/slurm sets up a one-node cluster")
    shown = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True)
    if "premise-test" not in shown.stdout:
        pytest.skip("the test cluster is not running; .ci/slurm starts it")


def scores(clone):
    runs = pd.read_csv(clone.folder / "results" / "smoke" / "benchmark" / "runs.csv")
    return runs.drop(columns=["seconds", "cpu_seconds", "peak_mb", "message"]).set_index("miner")


def test_the_smoke_config_runs_under_an_account_and_gives_the_scores_of_a_local_run(clone):
    output = clone.run(f"snakemake {ON_SLURM} --configfile config/smoke.yaml")
    cluster = scores(clone)
    assert set(cluster["outcome"]) <= {"done", "skipped"}

    jobs = re.findall(r"submitted with SLURM jobid (\d+)", output)
    assert len(jobs) > len(cluster)
    fields = "--format account,state,timelimit --noheader --parsable2 --allocations"
    accounted = clone.run(f"sacct --jobs {','.join(jobs)} {fields}").split()
    assert len(accounted) == len(jobs)
    assert set(accounted) == {"lab|COMPLETED|00:07:00", "lab|COMPLETED|00:15:00"}

    clone.run("rm results/smoke/benchmark/runs/length/{premise,tree}.json.xz")
    assert clone.run("snakemake --forcerun write_tables --configfile config/smoke.yaml")
    pd.testing.assert_frame_equal(scores(clone), cluster)


def test_a_failing_job_is_reported_by_a_cluster_that_seems_to_keep_no_accounts(clone):
    for program in ("sacctmgr", "sshare"):
        (clone.folder / program).write_text("#!/bin/sh\n")
        (clone.folder / program).chmod(0o755)
    clone.environment["PATH"] = f"{clone.folder}:{clone.environment['PATH']}"
    (clone.folder / "few.txt").write_text("too few words\n")
    config = {
        "datasets": {"few": {"path": "few.txt", "plain_text": "sentence"}},
        "benchmark": {"experiments": ["shift"], "only": ["tree"], "corpus": "few"},
    }
    target = "results/test/benchmark/runs/shift/tree.json.xz"
    arguments = f"{target} {ON_SLURM} --retries 0 --slurm-status-command squeue"
    output = clone.snakemake(config, arguments, succeeds=False)
    assert "SLURM status is: 'FAILED'" in output
    assert "the corpus has too few words" in output
