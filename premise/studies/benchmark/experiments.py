"""The experiments: what each varies, what it gives a miner, and how it scores the answer."""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from typing import Any

from premise.bench import scores
from premise.bench.planted import Problem, grown, imbalanced, natural, planted, shuffled
from premise.core.dataset import Dataset
from premise.result import Result

Mine = Callable[[Dataset, Any], Result]
"""A miner at its settings, given a data set and vectors or None."""


@dataclass(frozen=True)
class Trial:
    """One run. `run` is under the limits; `score` takes what it gave."""

    run: Callable[[Mine], Any]
    score: Callable[[Any], dict[str, Any]]


@dataclass(frozen=True)
class Experiment:
    title: str
    axis: str | None
    """What a sweep varies. None where the values are data sets."""
    trial: Callable[[Any, Any, int], Trial]
    """From the data set, the sweep's value (or the data set's vectors) and the seed."""
    has_truth: bool = True
    on_corpus: bool = True
    needs_flags: bool = False


def _recover(problem: Problem) -> Trial:
    return Trial(
        lambda mine: mine(problem.dataset, problem.vectors),
        lambda result: {**_sizes(result), **scores.recovery(result, problem.truth)},
    )


def _sweep(pose: Callable[..., Problem], key: str, **fixed: Any) -> Callable[..., Trial]:
    return lambda corpus, value, seed: _recover(pose(corpus, seed, **{key: value}, **fixed))


def _growth(key: str) -> Callable[..., Trial]:
    return lambda _, value, seed: _recover(grown(seed, **{key: value}))


def _shuffled(dataset: Dataset, _: None, seed: int) -> Trial:
    noise = shuffled(dataset, seed).dataset
    return Trial(
        lambda mine: mine(noise, None),
        lambda result: {**_sizes(result), "false_alarm": int(bool(result.patterns))},
    )


def _held_out(dataset: Dataset, _: None, seed: int) -> Trial:
    mined, held_out = scores.halves(dataset, seed)
    return Trial(
        lambda mine: mine(mined, None),
        lambda result: {
            **_sizes(result),
            "held_out_bits": scores.held_out_bits(result, mined, held_out),
            "share_confirmed": scores.share_confirmed(result, held_out),
        },
    )


def _online(dataset: Dataset, _: None, seed: int) -> Trial:
    from premise.rda.patterns import online_pattern_bits

    return Trial(
        lambda mine: online_pattern_bits(dataset, lambda seen: mine(seen, None), seed=seed),
        lambda bits: {"online_bits": bits},
    )


def _whole(dataset: Dataset, vectors: Any, _: int) -> Trial:
    def describe(result: Result) -> dict[str, Any]:
        found = [(p.clauses, p.direction, p.n_errors, p.n_correct) for p in result.patterns]
        shape = {"rows": len(dataset), "tokens": len(dataset.vocabulary)}
        return {**_sizes(result), **shape, "found": found}

    return Trial(lambda mine: mine(dataset, vectors), describe)


def _sizes(result: Result) -> dict[str, Any]:
    lengths = [len(scores.tokens_of(pattern.clauses)) for pattern in result.patterns]
    return {
        "patterns": len(lengths),
        "error_patterns": sum(pattern.direction == "error" for pattern in result.patterns),
        "mean_length": sum(lengths) / len(lengths) if lengths else nan,
    }


_ON_FLAGS: dict[str, Any] = {"has_truth": False, "needs_flags": True}

EXPERIMENTS = {
    "length": Experiment("Pattern length", "tokens per pattern", _sweep(planted, "length")),
    "shift": Experiment("Shift", "error rate of covered rows", _sweep(planted, "shift")),
    "label_noise": Experiment(
        "Label noise", "error rate of other rows", _sweep(planted, "label_noise")
    ),
    "clauses": Experiment(
        "Clauses",
        "error rate of covered rows",
        _sweep(planted, "shift", clause_size=(1, 5)),
    ),
    "imbalance": Experiment(
        "Imbalance", "error rate of all rows", _sweep(imbalanced, "error_rate")
    ),
    "natural": Experiment(
        "Natural patterns", None, lambda corpus, _, seed: _recover(natural(corpus, seed))
    ),
    "rows": Experiment("Growth in rows", "rows", _growth("rows"), on_corpus=False),
    "vocabulary": Experiment(
        "Growth in vocabulary", "different words", _growth("vocabulary"), on_corpus=False
    ),
    "shuffled": Experiment("Shuffled flags", None, _shuffled, has_truth=False),
    "held_out": Experiment("Held-out half", None, _held_out, **_ON_FLAGS),
    "online": Experiment("Online code", None, _online, **_ON_FLAGS),
    "whole": Experiment("Whole data set", None, _whole, **_ON_FLAGS),
}
