"""A full decision tree: each leaf that predicts an error gives the tokens present on its path."""

from sklearn.tree import DecisionTreeClassifier

from premise import InputError
from premise.bench import Task
from premise.bench.contract import Found, conjunction, toy_task

LABEL = "Decision tree"
OPTIONS = {"max_depth": None, "min_samples_leaf": 1}


def mine(task: Task) -> Found:
    dataset = task.dataset
    if dataset.n_errors in (0, len(dataset)) or not dataset.vocabulary:
        return []
    # Errors are class 0, as in the authors' files, so a tied leaf predicts an error.
    model = DecisionTreeClassifier(random_state=task.seed, **task.options)
    try:
        tree = model.fit(dataset.matrix, ~dataset.errors).tree_
    except ValueError as error:  # how scikit-learn refuses an option
        raise InputError(str(error)) from error
    predicts_error = tree.value[:, 0].argmax(axis=1) == 0
    absent, present, token = tree.children_left, tree.children_right, tree.feature

    leaves = []
    stack: list[tuple[int, tuple[int, ...]]] = [(0, ())]  # trees are too deep to recurse
    while stack:
        node, path = stack.pop()
        if absent[node] != present[node]:
            stack += [(absent[node], path), (present[node], (*path, token[node]))]
        elif path and predicts_error[node]:
            leaves.append((tree.n_node_samples[node], path))
    return [conjunction(dataset, path) for _, path in sorted(leaves, reverse=True)]


def warm_up() -> None:
    mine(toy_task())
