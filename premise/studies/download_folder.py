"""Fetches a folder of pinned files, which appears only once it is complete."""

import csv
import sys
from collections.abc import Mapping
from pathlib import Path

from tqdm import tqdm

from premise.errors import InputError
from premise.studies.download import fetch


def fetch_folder(name: str, pins: Mapping[str, Mapping[str, str]], target: Path) -> None:
    """Fetch each file of `pins`, a mapping from its name to its url and sha256, under `name`."""
    # Beside the target, which Snakemake deletes when a job fails, so that the next try goes on.
    gathered = target.with_name(f"{target.name}.partial")
    files = [file for file in pins if Path(file).is_relative_to(name)]
    for file in tqdm(files, name, unit="file", mininterval=2):
        copy = gathered / Path(file).relative_to(name)
        if not copy.is_file():
            fetch(file, pins[file]["url"], pins[file]["sha256"], copy)
    gathered.replace(target)


if __name__ == "__main__":
    with Path(sys.argv[2]).open(newline="") as table:
        rows = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    try:
        fetch_folder(sys.argv[1], rows, Path(sys.argv[3]))
    except InputError as error:
        print(f"premise: {error}", file=sys.stderr)
        sys.exit(2)
