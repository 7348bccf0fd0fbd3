import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from premise.bench import Skip
from premise.bench.isolation import Limits, isolate

ROOMY = Limits(seconds=120, memory_mb=2000)
HOLD_300_MB = "import time; block = b'x' * (300 << 20); time.sleep({})"


def run(work, limits=ROOMY):
    return isolate(work, lambda value: {"value": value}, limits)


def fail(error):
    raise error


def test_a_finished_run_has_its_value_and_memory():
    record = run(lambda: time.sleep(0.2) or int(np.ones(200 << 20, np.uint8).sum()))
    assert (record["outcome"], record["value"]) == ("done", 200 << 20)
    assert 150 < record["peak_mb"] < 260


def test_scoring_is_free_of_the_limits():
    def score(_):
        return {"held": int(np.ones(200 << 20, np.uint8).sum()), "slept": time.sleep(2.2)}

    record = isolate(lambda: None, score, Limits(seconds=2, memory_mb=100))
    assert record["outcome"] == "done"


@pytest.mark.parametrize(
    ("work", "outcome", "message"),
    [
        (lambda: fail(Skip("no vectors")), "skipped", "no vectors"),
        (lambda: fail(KeyError("k")), "crash", "KeyError: 'k'"),
        (lambda: sys.exit(0), "crash", "SystemExit"),
        (lambda: os._exit(3), "crash", "status 3"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "crash", "Killed"),
        (lambda: fail(MemoryError("899 GiB")), "memory", "899 GiB"),
    ],
)
def test_every_way_to_end_is_an_outcome(work, outcome, message):
    record = run(work)
    assert record["outcome"] == outcome
    assert message in record["message"]


def test_a_time_out_ends_the_children_and_removes_their_files(tmp_path):
    def hang():
        child = subprocess.Popen(["sleep", "100"])
        (tmp_path / "left").write_text(f"{child.pid} {tempfile.mkdtemp()}")
        child.wait()

    assert run(hang, Limits(seconds=2, memory_mb=2000))["outcome"] == "timeout"
    pid, folder = (tmp_path / "left").read_text().split()
    assert not Path(folder).exists()
    deadline = time.monotonic() + 20
    while is_alive(int(pid)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_alive(int(pid))


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_child_process_counts_towards_the_memory():
    def hold(seconds):
        return lambda: subprocess.call([sys.executable, "-c", HOLD_300_MB.format(seconds)])

    assert run(hold(1))["peak_mb"] > 280
    assert run(hold(100), Limits(seconds=120, memory_mb=200))["outcome"] == "memory"


def test_memory_that_was_freed_before_the_run_counts_when_it_is_used_again():
    blocks = [bytearray(b"x" * 50_000) for _ in range(3_000)]
    del blocks[:-1]  # the last one keeps the others from going back to the system
    assert run(lambda: np.ones(60 << 20, np.uint8).size)["peak_mb"] > 50


def test_a_peak_between_two_samples_still_meets_the_cap():
    record = run(lambda: np.ones(60 << 20, np.uint8).size, Limits(seconds=120, memory_mb=20))
    assert record["outcome"] == "memory"
