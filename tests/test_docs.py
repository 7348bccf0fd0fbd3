"""The guides' snippets run as printed, in a folder outside the repository.

A page's `python` blocks share one namespace. Of its `sh` blocks, the `premise` lines run.
In the debugging guide, each `text` block must be part of what they print.
`<!-- not run -->` on the line above a block excuses one that needs a download or takes long.
tests/workflow/test_docs.py has the workflow's commands and configs.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.pages import BLOCK, PAGES, ROOT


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
                if line.startswith("premise ") and not line.startswith("premise reproduce")
            ]
    return "\n".join(steps)


@pytest.mark.parametrize("page", [page for page, content in PAGES.items() if as_script(content)])
def test_snippets_run(tmp_path, page):
    content = PAGES[page]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "BROWSER": "true", "PYTHONPATH": ""}
    finished = subprocess.run(
        [sys.executable, "-c", as_script(content)],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr[-3000:]
    if page == "docs/debugging.md":
        for _, language, shown in BLOCK.findall(content):
            assert language != "text" or shown in finished.stdout, finished.stdout


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", PAGES[page]))
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []
