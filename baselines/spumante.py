"""SPuManTE as its released program decides, which gives the PREMISE paper's numbers.

That program keeps an itemset once the probability of its own counts is below the threshold,
and so keeps more than the published test would. See spumante_exact.py for that test.
"""

from premise.bench import Task
from premise.bench.algorithms.spumante import significant_itemsets
from premise.bench.contract import Found, toy_task

LABEL = "SPuManTE"
OPTIONS = {"alpha": 0.05, "gamma": 0.01}


def mine(task: Task) -> Found:
    return significant_itemsets(task.dataset, exact=False, **task.options)


def warm_up() -> None:
    mine(toy_task(**OPTIONS))
