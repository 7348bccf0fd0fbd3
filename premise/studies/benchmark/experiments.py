"""The experiments: what each varies, and the problem that it poses for a value and a seed."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

from premise.bench import tasks
from premise.bench.planted import grown, imbalanced, natural, planted, shuffled
from premise.bench.problem import Problem, held_out_half
from premise.errors import InputError

Pose = Callable[[Any, Any, int], Problem]
"""From the data set, the value and the seed."""


@dataclass(frozen=True)
class Experiment:
    title: str
    axis: str | None
    """What a sweep varies. None where the values are data sets."""
    pose: Pose
    has_truth: bool = True
    on_corpus: bool = True
    needs_flags: bool = False
    module: str | None = None
    """That of a task in premise/bench/tasks."""
    values: Sequence[float | str] = ()
    """Such a task's defaults. The schema has those of the others."""

    @property
    def is_ranked(self) -> bool:
        """Growth is left out: it is about cost."""
        return self.has_truth and self.on_corpus


def modules_of(package: ModuleType) -> dict[str, ModuleType]:
    names = [each.name for each in pkgutil.iter_modules(package.__path__)]
    return {name: import_module(f"{package.__name__}.{name}") for name in names if name[0] != "_"}


def _sweep(pose: Callable[..., Problem], key: str, **fixed: Any) -> Pose:
    return lambda corpus, value, seed: pose(corpus, seed, **{key: value}, **fixed)


def _growth(title: str, axis: str, key: str) -> Experiment:
    return Experiment(title, axis, lambda _, n, seed: grown(seed, **{key: n}), on_corpus=False)


def _on_flags(title: str, pose: Pose = lambda dataset, *_: Problem(dataset)) -> Experiment:
    return Experiment(title, None, pose, has_truth=False, needs_flags=True)


_COVERED_RATE = "error rate of covered rows"
_PAPERS = {
    "length": Experiment("Pattern length", "tokens per pattern", _sweep(planted, "length")),
    "shift": Experiment("Shift", _COVERED_RATE, _sweep(planted, "shift")),
    "label_noise": Experiment(
        "Label noise", "error rate of other rows", _sweep(planted, "label_noise")
    ),
    "clauses": Experiment("Clauses", _COVERED_RATE, _sweep(planted, "shift", clause_size=(1, 5))),
}
_OTHERS = {
    "imbalance": Experiment(
        "Imbalance", "error rate of all rows", _sweep(imbalanced, "error_rate")
    ),
    "natural": Experiment("Natural patterns", None, lambda corpus, _, seed: natural(corpus, seed)),
    "rows": _growth("Growth in rows", "rows", "rows"),
    "vocabulary": _growth("Growth in vocabulary", "different words", "vocabulary"),
    "shuffled": Experiment(
        "Shuffled flags", None, lambda corpus, _, seed: shuffled(corpus, seed), has_truth=False
    ),
    "held_out": _on_flags("Held-out half", lambda dataset, _, seed: held_out_half(dataset, seed)),
    "online": _on_flags("Online code"),
    "whole": _on_flags("Whole data set"),
}
TASKS = {
    name: Experiment(task.TITLE, task.AXIS, task.pose, module=task.__name__, values=task.VALUES)
    for name, task in modules_of(tasks).items()
}
if _taken := TASKS.keys() & {*_PAPERS, *_OTHERS}:
    raise InputError(f"the task {min(_taken)} has the name of an experiment; rename its file")
EXPERIMENTS = _PAPERS | _OTHERS | TASKS
