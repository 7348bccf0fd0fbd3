"""Our search under the label objective, which scores a pattern by what it says of the flags."""

import premise
from premise.bench import Task
from premise.bench.contract import toy_task

LABEL = "Label objective (ours)"
OPTIONS = {"alpha": 0.01, "max_neighbors": 5}


def mine(task: Task) -> premise.Result:
    return premise.mine(
        task.dataset,
        objective="label",
        vectors=task.vectors,
        threads=task.threads,
        seed=task.seed,
        **task.options,
    )


def warm_up() -> None:
    mine(toy_task())
