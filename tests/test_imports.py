"""import-linter checks the layers; these check what it cannot."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_the_library_and_the_commands_start_without_the_heavy_packages():
    script = "import sys, premise.cli; premise.cli._build_parser(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"torch", "transformers", "datasets", "gensim", "matplotlib", "snakemake", "pandas"}
    assert not heavy & loaded


def test_no_cycle_runs_through_a_packages_init():
    graph = grimp.build_graph("premise", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "premise.api" in TopologicalSorter(imports).static_order()
