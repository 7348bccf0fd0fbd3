"""A reconstruction of the rule miner GRAB. It is not the original, and is stronger than it."""

from premise.bench import Task
from premise.bench.algorithms.grab import reconstructed_rules
from premise.bench.contract import Found, toy_task

LABEL = "GRAB (reconstruction)"
OPTIONS = {"min_overlap": 0.3}


def mine(task: Task) -> Found:
    return reconstructed_rules(task.dataset, **task.options)


def warm_up() -> None:
    mine(toy_task(**OPTIONS))
