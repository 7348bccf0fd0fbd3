"""What the workflow hands to its jobs, in plain values, so that Snakemake notices a change."""

from collections.abc import Iterable
from typing import Any, TypedDict

from premise.studies.benchmark.corpora import Source


class Case(TypedDict):
    """One value of an experiment."""

    value: float | str
    label: str
    corpus: str
    """The name of its data set. Empty for made-up text."""
    source: Source | None
    repetitions: int


class Job(TypedDict):
    """All that decides a job's results and nothing else, so that a change reruns only it."""

    experiment: str
    miner: str
    base: str
    """The file or command that it runs, which several miners may share."""
    folders: list[str]
    commands: dict[str, str]
    options: dict[str, Any]
    cases: list[Case]
    seed: int
    threads: int
    timeout_seconds: float
    memory_mb: int
    digest: str


class Legend(TypedDict):
    """What figures and tables need beside the runs."""

    miners: dict[str, str]
    """Labels by name."""
    cases: dict[str, list[Case]]
    """For each experiment, what a miner without limits runs."""
    options: dict[tuple[str, str], dict[str, Any]]
    """What the config sets, by experiment and miner."""
    stored: list[str]
    """The miners with runs that were taken from an earlier study."""


def seeds_of(job: Job) -> list[tuple[Case, int]]:
    """One entry a run."""
    return [(case, job["seed"] + at) for case in job["cases"] for at in range(case["repetitions"])]


def files_of(cases: Iterable[Case]) -> list[str]:
    return sorted({file for case in cases if case["source"] for file in case["source"]["files"]})
