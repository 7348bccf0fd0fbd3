"""Our search under the PREMISE paper's score."""

import premise
from premise.bench import Task
from premise.bench.contract import toy_task

LABEL = "PREMISE (ours)"
OPTIONS = {"min_overlap": 0.05, "alpha": 0.01, "max_neighbors": 5}


def mine(task: Task) -> premise.Result:
    return premise.mine(
        task.dataset,
        objective="paper",
        vectors=task.vectors,
        threads=task.threads,
        seed=task.seed,
        **task.options,
    )


def warm_up() -> None:
    mine(toy_task())
