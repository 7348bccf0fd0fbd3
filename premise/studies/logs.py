"""For the workflow's scripts, whose output Snakemake leaves on the terminal."""

import logging
import os
import re
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from premise.errors import InputError

_MODEL_LINE = re.compile(r"loaded the model (\S+) at revision (\S+)$", re.MULTILINE)
_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@contextmanager
def logging_to(path: str) -> Iterator[None]:
    """Send the rest of this process's output, and its children's, to the log.

    Bad input ends the job with one message, which goes to the terminal as well. The last line
    has the time and the memory that the job took, to set a cluster's requests by.
    """
    terminal = os.dup(2)
    with Path(path).open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    logger, start = logging.getLogger("premise"), time.monotonic()
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    try:
        yield
    except InputError as error:
        for descriptor in (2, terminal):
            os.write(descriptor, f"premise: {error}\n".encode())
        sys.exit(2)
    whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(who).ru_maxrss for who in whose) // _MAXRSS_PER_MB
    logger.info("took %.0f s and %d MB", time.monotonic() - start, peak)


def loaded_models(logs: Path) -> list[dict[str, str]]:
    """Each model and revision that the jobs with logs in this folder loaded, and for which step."""
    found = {
        (model, revision, log.relative_to(logs).parts[0])
        for log in logs.glob("*/**/*.log")
        for model, revision in _MODEL_LINE.findall(log.read_text(errors="replace"))
    }
    return [dict(zip(("model", "revision", "step"), row, strict=True)) for row in sorted(found)]
