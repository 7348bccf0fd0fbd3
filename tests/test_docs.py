"""The guides' snippets run as printed, in a folder outside the repository.

A page's `python` blocks share one namespace. Of its `sh` blocks, the `premise` lines run.
In the debugging guide, each `text` block must be part of what they print.
`<!-- not run -->` on the line above a block excuses one that needs a download or takes long.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^(<!-- not run -->\s*)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def as_script(page):
    """One Python program that takes the page's steps in order."""
    steps = []
    for excused, language, code in BLOCK.findall(page):
        if language == "python" and not excused:
            steps.append(code)
        elif language == "sh" and not excused:
            lines = code.replace("\\\n", "").splitlines()
            steps += [
                f"__import__('subprocess').run({line!r}, shell=True, check=True)"
                for line in lines
                if line.startswith("premise ")
            ]
    return "\n".join(steps)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/debugging.md",
        "docs/formats.md",
        "docs/rda.md",
        "docs/shortcuts.md",
        "docs/vqa.md",
    ],
)
def test_snippets_run(tmp_path, page):
    content = (ROOT / page).read_text("utf-8")
    script = as_script(content)
    assert script, f"{page} shows nothing to run"
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "BROWSER": "true", "PYTHONPATH": ""}
    finished = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr[-3000:]
    if page == "docs/debugging.md":
        for _, language, shown in BLOCK.findall(content):
            assert language != "text" or shown in finished.stdout, finished.stdout
