"""import-linter checks the layers; these check what it cannot."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp

import premise
from premise import cli


def test_the_library_and_the_commands_start_without_the_heavy_packages():
    script = "import sys, premise.cli; premise.cli._build_parser(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"torch", "transformers", "datasets", "gensim", "matplotlib", "snakemake", "pandas"}
    assert not heavy & loaded


def test_no_cycle_runs_through_a_packages_init():
    graph = grimp.build_graph("premise", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "premise.api" in TopologicalSorter(imports).static_order()


COMMAND = """
import contextlib, sys, premise.cli
with contextlib.suppress(SystemExit):
    premise.cli.main()
assert "scipy.sparse" in sys.modules and not {"numpy.f2py", "numpy.testing"} & set(sys.modules)
import numpy
numpy.testing.assert_equal(1, 1)
assert numpy.testing is sys.modules["numpy.testing"]
"""


def test_a_command_loads_the_tools_of_numpy_only_if_they_are_used():
    subprocess.run([sys.executable, "-c", COMMAND, "explain", "--help"], check=True)


def test_every_public_name_is_listed_and_loads():
    assert all(name in dir(premise) and getattr(premise, name) for name in premise.__all__)


def test_ctrl_c_while_a_command_loads_leaves_no_traceback(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "_build_parser", interrupt)
    assert cli.main(["explain"]) == 130
