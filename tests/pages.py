"""The manual's pages, for the tests that run their snippets."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("README.md", "docs/*.md", "config/README.md", "data/README.md")
    for path in sorted(ROOT.glob(pattern))
}
BLOCK = re.compile(r"^(<!-- not run -->\s*)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
