"""Imports point one way: from the commands down to the records."""

import ast
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "premise"
# Any other module is a record, on level 0.
LEVELS = {
    **dict.fromkeys(["io", "models"], 1),
    "mining": 2,
    "report": 3,
    **dict.fromkeys(["bench", "rda", "shortcuts", "studies"], 4),
    **dict.fromkeys(["cli", "__init__", "__main__"], 5),
}


def imported_parts(path):
    tree = ast.parse(path.read_text("utf-8"))
    # Result's methods are the public way to save and to report, and import those when called.
    for node in tree.body if path == PACKAGE / "result.py" else ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *parts = (prefix + alias.name).split(".")
                if package == "premise":
                    yield from parts[:1]


def test_no_module_imports_from_a_level_above_its_own():
    upward = [
        f"{path.relative_to(PACKAGE)} imports premise.{part}"
        for path in PACKAGE.rglob("*.py")
        for part in imported_parts(path)
        if LEVELS.get(part, 0) > LEVELS.get(Path(path.relative_to(PACKAGE).parts[0]).stem, 0)
    ]
    assert not upward


def test_the_library_and_the_commands_start_without_the_heavy_packages():
    script = "import sys, premise.cli; premise.cli._build_parser(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"torch", "transformers", "datasets", "gensim", "matplotlib", "snakemake", "pandas"}
    assert not heavy & loaded
