"""The compile cache and Ctrl-C, in real processes."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import premise

MINE = """
import premise
print(premise.__file__)
print(*premise.mine(["a b"] * 40 + ["c"] * 60, [1] * 40 + [0] * 60, independent=True).patterns)
"""


def start(script, folder, *prefix, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    return subprocess.Popen(
        [*prefix, sys.executable, "-c", script],
        cwd=folder,
        env=inherited | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def output_of(process):
    output = process.communicate(timeout=600)[0]
    assert process.returncode == 0, output
    return output.splitlines()


def test_two_processes_share_a_cold_cache_and_a_third_loads_it(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, second = map(output_of, [start(MINE, tmp_path, **cache) for _ in range(2)])
    third = output_of(start(MINE, tmp_path, NUMBA_DEBUG_CACHE="1", **cache))
    assert first[-1] == second[-1] == third[-1] != ""
    assert any("data loaded" in line for line in third)
    assert not any("data saved" in line for line in third)


def test_mining_works_where_no_cache_can_be_written(tmp_path):
    copy = tmp_path / "premise"
    shutil.copytree(Path(premise.__file__).parent, copy, ignore=lambda *_: ["__pycache__"])
    folders = [tmp_path, *(path for path in tmp_path.rglob("*") if path.is_dir())]
    # Root writes anywhere, unless it gives up that privilege.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("as root, needs setpriv to make a folder read-only")
    for folder in folders:
        folder.chmod(0o555)
    try:
        home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        source, patterns = output_of(start(MINE, tmp_path, *prefix, **home))
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert Path(source).resolve().parent == copy.resolve()
    assert patterns in ("a & b", "c")
    assert not list(tmp_path.rglob("*.nb[ic]"))


ENDLESS = """
import signal, threading, premise
signal.signal(signal.SIGINT, signal.default_int_handler)
premise.mine(["a b"] * 40 + ["c"] * 60, [1] * 40 + [0] * 60, objective={objective!r})
words = [str(word) for word in range(1000)]
dataset = premise.Dataset.from_texts([words] * 3000 + [[]] * 3000, [1] * 3000 + [0] * 3000)
threading.Timer(0.5, print, ["searching"], {{"flush": True}}).start()
while True:
    premise.mine(dataset, objective={objective!r}, threads=2)
"""


@pytest.mark.parametrize("objective", ["paper", "label"])
def test_ctrl_c_stops_a_search(tmp_path, objective):
    process = start(ENDLESS.format(objective=objective), tmp_path)
    try:
        assert process.stdout.readline() == "searching\n"
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=120)[0]
    finally:
        process.kill()
