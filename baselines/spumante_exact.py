"""SPuManTE with the unconditional test computed in full, as its paper describes it."""

from premise.bench import Task
from premise.bench.algorithms.spumante import significant_itemsets
from premise.bench.contract import Found, toy_task

LABEL = "SPuManTE (exact test)"
OPTIONS = {"alpha": 0.05, "gamma": 0.01}


def mine(task: Task) -> Found:
    return significant_itemsets(task.dataset, exact=True, **task.options)


def warm_up() -> None:
    mine(toy_task(**OPTIONS))
