"""The compile cache: loaded quickly, damaged or full."""

import errno
import runpy
import subprocess
import sys

import pytest
from numba.core import caching, config

from premise import _jit


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Call a kernel as a new process would, for its result and whether it came from the cache."""
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(_jit._ForgivingCache, "has_warned", False)
    source = tmp_path / "adding.py"

    def run(step=1):
        text = f"def add(number):\n    return number + {step}\n"
        if not source.exists() or source.read_text() != text:
            source.write_text(text)
        add = _jit.kernel(runpy.run_path(str(source), run_name="builtins")["add"])
        return add(1), bool(add.stats.cache_hits)

    return run


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("left", [0, 10, 100])
def test_a_damaged_cache_heals(run, tmp_path, files, left):
    run()
    [file] = tmp_path.rglob(files)
    file.write_bytes(file.read_bytes()[:left])
    assert [run(), run()] == [(2, False), (2, True)]


def test_a_full_cache_is_named_once_and_never_gives_old_code(run, tmp_path, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    run()
    with monkeypatch.context() as full, pytest.warns(match=f"{tmp_path}.*No space") as notes:
        full.setattr(caching.IndexDataCacheFile, "_save_data", fill)
        assert [run(step=10), run(step=10)] == [(11, False)] * 2
    assert len(notes) == 1
    assert [run(step=10), run(step=10)] == [(11, False), (11, True)]


KERNELS = """
import sys, numpy as np
from premise._jit import allocating_kernel, kernel

@kernel
def first(values):
    return values[:2][0]

@allocating_kernel
def copied(values):
    return values.copy()

print(first(np.ones(3)), "numba.np.arraymath" in sys.modules, copied(np.ones(3)).sum())
"""


@pytest.mark.slow
def test_cached_code_runs_without_the_compiler_unless_it_allocates(tmp_path):
    (script := tmp_path / "kernels.py").write_text(KERNELS)
    said = [subprocess.check_output([sys.executable, script], text=True).split() for _ in range(2)]
    assert said == [["1.0", "True", "3.0"], ["1.0", "False", "3.0"]]
