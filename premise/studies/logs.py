"""For the workflow's scripts, whose output Snakemake leaves on the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from premise.errors import InputError


@contextmanager
def logging_to(path: str) -> Iterator[None]:
    """Send the rest of this process's output, and its children's, to the log.

    Bad input ends the job with one message, which goes to the terminal as well.
    """
    terminal = os.dup(2)
    with Path(path).open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    try:
        yield
    except InputError as error:
        for descriptor in (2, terminal):
            os.write(descriptor, f"premise: {error}\n".encode())
        sys.exit(2)
