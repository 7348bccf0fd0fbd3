"""Fetches a file that is pinned by its SHA-256: from the mirror if it is there, else by URL."""

import hashlib
import os
import shutil
import sys
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from premise.errors import InputError
from premise.io.atomic import replacing

_TIMEOUT_SECONDS = 60


def fetch(name: str, url: str, sha256: str, target: Path) -> None:
    """`name` is the file's path within the folder that PREMISE_DATA_MIRROR names."""
    mirror = os.environ.get("PREMISE_DATA_MIRROR")
    places = [Path(mirror, name).absolute().as_uri(), url] if mirror else [url]
    target.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    with replacing(target) as scratch:
        for place in places:
            try:
                with urlopen(place, timeout=_TIMEOUT_SECONDS) as source, scratch.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            except (OSError, HTTPException) as error:
                failures.append(f"  {place}: {error}")
                continue
            with scratch.open("rb") as copied:
                digest = hashlib.file_digest(copied, "sha256").hexdigest()
            if digest == sha256:
                return
            failures.append(f"  {place}: another file, with the SHA-256 {digest}")
        advice = (
            f"Download {url} elsewhere, check that its SHA-256 is {sha256}, and put it at "
            f"{target.absolute()}, or at {name} in the folder that PREMISE_DATA_MIRROR names."
        )
        raise InputError("\n".join([f"cannot get {name}:", *failures, advice]))


if __name__ == "__main__":
    try:
        fetch(sys.argv[1], sys.argv[2], sys.argv[3], Path(sys.argv[4]))
    except InputError as error:
        print(f"premise: {error}", file=sys.stderr)
        sys.exit(2)
