"""The GRAB authors' own program, through a command of yours. Skips until one is named.

That program's arguments and formats are unknown to us, so the command has to translate: it is
called like any command-line miner, and writes the tail of each rule `error -> tokens`.
"""

from premise.bench import Skip, Task
from premise.bench.contract import Found
from premise.bench.external import run_command

LABEL = "GRAB (authors' program)"
OPTIONS = {"command": ""}
SOURCES = ["premise.bench.external"]


def mine(task: Task) -> Found:
    if not task.options["command"]:
        raise Skip("set its option 'command' to a command line that runs GRAB")
    return run_command(task.options["command"], task)
