"""Runs one miner through one experiment: one warm-up, then a forked process for each run."""

import json
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from premise.bench.contract import Task
from premise.bench.digests import digest
from premise.bench.isolation import Limits, Record, isolate
from premise.bench.registry import Miner, find_miners
from premise.bench.scores import all_words_bits, halves
from premise.core.dataset import Dataset
from premise.errors import InputError
from premise.io.atomic import write_text
from premise.result import Result
from premise.studies.benchmark.corpora import load_source, load_vectors
from premise.studies.benchmark.experiments import EXPERIMENTS, Trial
from premise.studies.benchmark.plan import Case, Job

_TRIES = 3
"""A miner that finishes none of this many runs at a value is spared the rest."""
_WARM_UP = Limits(seconds=900, memory_mb=16_000)
"""Loose, since a first import or compilation may take far more than any run."""


def run_job(
    job: Job, output: Path, vectors: Mapping[str, str] | None = None, inputs: Sequence[str] = ()
) -> None:
    """Write a JSON list with one record a run. `vectors` has a stored matrix for each data set.

    Finished runs wait in a folder beside `output`, where a job that was killed finds them again
    unless it or one of the `inputs` files has changed.
    """
    stamp = json.dumps([job, [Path(file).stat().st_mtime_ns for file in inputs]])
    journal = output.with_suffix(".unfinished") / digest([stamp.encode()])
    journal.mkdir(parents=True, exist_ok=True)
    runs = [
        (case, seed, journal / f"{case['value']}-{seed}.json")
        for case in job["cases"]
        for seed in range(job["seed"], job["seed"] + case["repetitions"])
    ]
    ending: Record = {}
    if not all(path.exists() for *_, path in runs):
        datasets = _load_datasets(job["cases"])
        miner = find_miners(job["folders"], job["commands"])[job["miner"]]

        def run_all(_: None) -> Record:
            try:
                _run_missing(job, miner, runs, datasets, vectors or {})
            except InputError as error:  # in posing the problem: not the miner's failure
                return {"refused": str(error)}
            return {}

        ending = isolate(miner.warm_up, run_all, _WARM_UP)
        if "refused" in ending:
            raise InputError(f"benchmark.{job['experiment']}: {ending['refused']}")
    records = [
        {"experiment": job["experiment"], "miner": job["miner"], "value": case["value"]}
        | {"seed": seed, **(json.loads(path.read_bytes()) if path.exists() else ending)}
        for case, seed, path in runs
    ]
    write_text(output, json.dumps(records))
    shutil.rmtree(journal.parent)


def ceiling(cases: Sequence[Case], first_seed: int) -> list[Record]:
    """The all-words regression on the splits that the miners get."""
    datasets = _load_datasets(cases)
    return [
        {"value": case["value"], "seed": seed}
        | {"all_words_bits": all_words_bits(*halves(datasets[case["value"]], seed))}
        for case in cases
        for seed in range(first_seed, first_seed + case["repetitions"])
    ]


def _load_datasets(cases: Sequence[Case]) -> dict[float | str, Dataset]:
    sources = {repr(case["source"]): case["source"] for case in cases}
    loaded = {key: load_source(source) for key, source in sources.items() if source}
    return {case["value"]: loaded[repr(case["source"])] for case in cases if case["source"]}


def _run_one(job: Job, miner: Miner, trial: Trial, seed: int) -> Record:
    spent = []  # the online code mines several times

    def mine(dataset: Dataset, vectors: Any) -> Result:
        task = Task(dataset, vectors, seed, job["threads"], job["options"])
        result, seconds = miner.run_timed(task)
        spent.append(seconds)
        return result

    return isolate(
        lambda: trial.run(mine),
        lambda found: {**trial.score(found), "seconds": sum(spent)},
        Limits(job["timeout_seconds"], job["memory_mb"]),
    )


def _run_missing(
    job: Job,
    miner: Miner,
    runs: list[tuple[Case, int, Path]],
    datasets: Mapping[Any, Dataset],
    vectors: Mapping[Any, str],
) -> None:
    experiment = EXPERIMENTS[job["experiment"]]
    if experiment.needs_flags:
        import sklearn.linear_model  # noqa: F401 (once here, not again in every run's process)

    outcomes: dict[Any, list[str]] = {}
    for case, seed, path in tqdm(runs, desc=f"{job['experiment']}, {miner.name}", mininterval=5):
        value = case["value"]
        earlier = outcomes.setdefault(value, [])
        if path.exists():
            earlier.append(json.loads(path.read_bytes())["outcome"])
            continue
        if len(earlier) >= _TRIES and "done" not in earlier:
            record = {"outcome": "not run", "message": f"none of the first {_TRIES} finished"}
        else:
            setting: Any = value if experiment.axis else None
            if value in vectors:
                setting = load_vectors(vectors[value], datasets[value])
            trial = experiment.trial(datasets.get(value), setting, seed)
            record = _run_one(job, miner, trial, seed)
        write_text(path, json.dumps(record))
        earlier.append(record["outcome"])
