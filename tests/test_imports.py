"""import-linter checks the layers; this checks what starting up loads."""

import subprocess
import sys


def test_the_library_and_the_commands_start_without_the_heavy_packages():
    script = "import sys, premise.cli; premise.cli._build_parser(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"torch", "transformers", "datasets", "gensim", "matplotlib", "snakemake", "pandas"}
    assert not heavy & loaded
