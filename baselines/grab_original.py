"""The GRAB authors' own program, through a command of yours. It takes part once one is named.

That program's arguments and formats are unknown to us, so the command has to translate: it is
called like any command-line miner, and writes the tail of each rule `error -> tokens`.
"""

from premise.bench import Task
from premise.bench.contract import Found
from premise.bench.external import run_command

LABEL = "GRAB (authors' program)"
OPTIONS = {"command": ...}


def mine(task: Task) -> Found:
    return run_command(task.options["command"], task)
