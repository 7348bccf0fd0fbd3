"""Cohen's RIPPER, by the package wittgenstein. A rule gives the tokens that it wants present."""

from wittgenstein import RIPPER

from premise.bench import Task
from premise.bench.algorithms.features import conjunctions, dense_table
from premise.bench.contract import Found

LABEL = "RIPPER"
OPTIONS = {"max_tokens": 100, "k": 2, "prune_size": 0.33, "dl_allowance": 64}


def mine(task: Task) -> Found:
    dataset, options = task.dataset, dict(task.options)
    table = dense_table(dataset, options.pop("max_tokens"))
    if table.empty:
        return []
    model = RIPPER(random_state=task.seed, n_discretize_bins=None, **options)
    model.fit(table, dataset.errors.astype(int), pos_class=1)
    rules = [[test.feature for test in rule.conds if test.val] for rule in model.ruleset_.rules]
    return conjunctions(dataset, rules)
