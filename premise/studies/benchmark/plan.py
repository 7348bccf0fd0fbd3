"""From the config to jobs: one for each experiment and miner, holding all its values and seeds."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from premise.bench.digests import code_digest
from premise.bench.registry import BUILT_IN, Miner, find_miners
from premise.errors import InputError
from premise.studies.benchmark.corpora import Source, choose_datasets, own_flags
from premise.studies.benchmark.experiments import EXPERIMENTS

Panel = tuple[str, str]
"""An experiment and a metric."""

_PAPER = ("length", "shift", "label_noise", "clauses")
FIGURES: dict[str, list[Panel]] = {
    "figure2": [(name, "f1") for name in _PAPER],
    "figure2_soft": [(name, "soft_f1") for name in _PAPER],
    "new_sweeps": [
        ("natural", "f1"),
        ("imbalance", "f1"),
        ("shuffled", "false_alarm"),
        ("natural", "soft_f1"),
    ],
    "growth": [
        (name, metric) for name in ("rows", "vocabulary") for metric in ("f1", "seconds", "peak_mb")
    ],
    "real_flags": [
        ("held_out", "held_out_bits"),
        ("held_out", "share_confirmed"),
        ("held_out", "patterns"),
        ("online", "online_bits"),
    ],
}


class Case(TypedDict):
    value: float | str
    source: Source | None
    repetitions: int


class Job(TypedDict):
    """All that decides a job's results and nothing else, so that a change reruns only it."""

    experiment: str
    miner: str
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


class Plan:
    """Refuses, by name, what the schema cannot know to be wrong."""

    def __init__(self, config: Mapping[str, Any], sources: Mapping[str, Source]) -> None:
        self.settings = config["benchmark"]
        self._sources = sources
        self._own = own_flags(config)
        self._entries = self.settings["miners"]
        self._commands = {
            name: entry["command"] for name, entry in self._entries.items() if "command" in entry
        }
        self.miners = self._choose_miners()
        every_case = {name: self._cases(name) for name in EXPERIMENTS}
        self._check_repetitions(every_case)
        self.cases = {
            name: cases
            for name, cases in every_case.items()
            if cases and name in self.settings["experiments"]
        }
        self.digest = code_digest("premise.studies.benchmark.jobs")
        jobs = (self._job(name, miner) for name in self.cases for miner in self.miners.values())
        self.jobs = {(job["experiment"], job["miner"]): job for job in jobs if job["cases"]}
        if not self.jobs:
            raise InputError("benchmark.experiments: none of them has anything to run")

    def figures(self) -> dict[str, list[Panel]]:
        """Those with a panel whose experiment runs."""
        panels = {
            name: [panel for panel in panels if panel[0] in self.cases]
            for name, panels in FIGURES.items()
        }
        return {name: kept for name, kept in panels.items() if kept}

    def tables(self) -> list[str]:
        whole = {case["value"] for case in self.cases.get("whole", [])}
        wanted = {"leaderboard": True, "table2": whole, "table3": whole & {"visual7w", "lxmert"}}
        return [name for name, is_wanted in wanted.items() if is_wanted]

    def legend(self) -> Legend:
        return Legend(
            miners={name: miner.label for name, miner in self.miners.items()},
            cases=self.cases,
            options={key: job["options"] for key, job in self.jobs.items()},
        )

    def minutes(self, experiment: str, miner: str) -> int:
        """Enough for every run to time out, up to the most that a job may ask for."""
        job = self.jobs[experiment, miner]
        runs = 1 + sum(case["repetitions"] for case in job["cases"])
        return min(10 + int(runs * job["timeout_seconds"] / 60), self.settings["job_minutes"])

    def _choose_miners(self) -> dict[str, Miner]:
        """One that needs an option, such as a program's path, waits until the config names it."""
        found = find_miners(self.settings["folders"], self._commands)
        for key in ("miners", "only"):
            for name in self.settings[key]:
                if name not in found:
                    raise InputError(
                        f"benchmark.{key}: there is no miner {name!r}; "
                        f"the miners are {', '.join(found)}"
                    )
                entry = self._entries.get(name, {})
                found[name].check_options(entry.get("planted_options", {}))
                if unset := found[name].unset(entry.get("options", {})):
                    raise InputError(f"benchmark.miners.{name}.options needs {', '.join(unset)}")
        return {
            name: found[name]
            for name in self.settings["only"] or found
            if name in self._entries or not found[name].unset({})
        }

    def _cases(self, name: str) -> list[Case]:
        experiment, grid = EXPERIMENTS[name], self.settings[name]
        repetitions = grid.get("repetitions", self.settings["repetitions"])
        if experiment.axis is None:
            names = choose_datasets(
                self._sources,
                [*grid["datasets"], *(self._own if experiment.needs_flags else [])],
                f"benchmark.{name}.datasets",
                need_flags=experiment.needs_flags,
            )
            return [Case(value=n, source=self._sources[n], repetitions=repetitions) for n in names]
        source = None
        if experiment.on_corpus:
            key = f"benchmark.{name}.corpus" if "corpus" in grid else "benchmark.corpus"
            corpus = grid.get("corpus", self.settings["corpus"])
            choose_datasets(self._sources, [corpus], key, need_flags=False)
            source = self._sources[corpus]
        return [
            Case(value=value, source=source, repetitions=repetitions) for value in grid["values"]
        ]

    def _check_repetitions(self, every_case: Mapping[str, list[Case]]) -> None:
        scopes = {"all", *every_case}
        scopes |= {_scope(name, case) for name, cases in every_case.items() for case in cases}
        for miner, entry in self._entries.items():
            for scope in entry["repetitions"]:
                if scope not in scopes:
                    raise InputError(
                        f"benchmark.miners.{miner}.repetitions: {scope!r} is not 'all', an "
                        "experiment, or an experiment and one of its values, as in 'shift/0.8'"
                    )

    def _job(self, experiment: str, miner: Miner) -> Job:
        entry = {**self.settings, **self._entries.get(miner.name, {})}
        options = entry.get("options", {})
        with_truth = {**options, **entry.get("planted_options", {})}
        limits = self._entries.get(miner.name, {}).get("repetitions", {})
        cases = []
        for case in self.cases[experiment]:
            scopes = (_scope(experiment, case), experiment, "all")
            limit = next((limits[scope] for scope in scopes if scope in limits), None)
            repetitions = case["repetitions"] if limit is None else min(limit, case["repetitions"])
            if repetitions:
                cases.append(Case({**case, "repetitions": repetitions}))
        is_added = miner.path and miner.path.parent != BUILT_IN
        return Job(
            experiment=experiment,
            miner=miner.name,
            folders=self.settings["folders"] if is_added else [],
            commands={name: line for name, line in self._commands.items() if name == miner.name},
            options=with_truth if EXPERIMENTS[experiment].has_truth else options,
            cases=cases,
            seed=entry["seed"],
            threads=entry["threads"],
            timeout_seconds=entry["timeout_seconds"],
            memory_mb=entry["memory_mb"],
            digest=f"{miner.digest}-{self.digest}",
        )


def files_of(cases: Iterable[Case]) -> list[str]:
    return sorted({file for case in cases if case["source"] for file in case["source"]["files"]})


def _scope(experiment: str, case: Case) -> str:
    value = case["value"]
    return f"{experiment}/{value if isinstance(value, str | int) else format(value, 'g')}"
