"""From the config to jobs: one for each experiment and miner, holding all its values and seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from premise.bench.digests import code_digest
from premise.bench.registry import BUILT_IN, Miner, checked_name, find_miners
from premise.errors import InputError
from premise.studies.benchmark.cases import Case, Job, Legend, seeds_of
from premise.studies.benchmark.corpora import Source, choose_datasets, own_flags
from premise.studies.benchmark.experiments import EXPERIMENTS, TASKS
from premise.studies.benchmark.records import SUFFIX, read_records

Panel = tuple[str, str]
"""An experiment and a metric."""

_PAPER = ("length", "shift", "label_noise", "clauses")
FIGURES: dict[str, list[Panel]] = {
    "figure2": [(name, "f1") for name in _PAPER],
    "figure2_soft": [(name, "soft_f1") for name in _PAPER],
    "figure2_rows": [(name, "row_f1") for name in _PAPER],
    "new_sweeps": [
        ("natural", "f1"),
        ("imbalance", "f1"),
        ("shuffled", "false_alarm"),
        ("natural", "row_f1"),
    ],
    "tasks": [(name, "row_f1") for name in TASKS],
    "growth": [
        (name, metric)
        for name in ("rows", "vocabulary")
        for metric in ("f1", "cpu_seconds", "peak_mb")
    ],
    "real_flags": [
        ("held_out", "held_out_bits"),
        ("held_out", "share_confirmed"),
        ("held_out", "patterns"),
        ("online", "online_bits"),
    ],
    "bits_by_patterns": [("held_out", "bits_by_patterns")],
}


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
        self._check_names("experiments", "experiment", EXPERIMENTS)
        self._check_names("tasks", "task", TASKS)
        every_case = {name: self._cases(name) for name in EXPERIMENTS}
        self._check_repetitions(every_case)
        wanted = EXPERIMENTS if (named := self.settings["experiments"]) is None else named
        self.cases = {name: cases for name, cases in every_case.items() if cases and name in wanted}
        self._digest = code_digest("premise.studies.benchmark.jobs")
        jobs = (self._job(name, miner) for name in self.cases for miner in self.miners.values())
        self.jobs = {(job["experiment"], job["miner"]): job for job in jobs if job["cases"]}
        if not self.jobs:
            raise InputError("benchmark.experiments: none of them has anything to run")
        self.miners = {name: self.miners[name] for _, name in self.jobs}
        self.cases = {name: self.cases[name] for name, _ in self.jobs}
        self.stored = self._find_stored()
        """The files of the jobs that need not run, by experiment and miner."""

    def figures(self) -> dict[str, tuple[list[Panel], list[str]]]:
        """Each one's panels and miners, if it has a panel whose experiment runs."""
        figures = {name: (panels, list(self.miners)) for name, panels in FIGURES.items()}
        for name, entry in self.settings["figures"].items():
            place = f"benchmark.figures.{checked_name(name)}"
            for key, kind, known in (("like", "figure", FIGURES), ("miners", "miner", self.miners)):
                names = entry[key] if key == "miners" else [entry[key]]
                _refuse_unknown(f"{place}.{key}", kind, names, known)
            figures[name] = FIGURES[entry["like"]], entry["miners"]
        return {
            name: (kept, miners)
            for name, (panels, miners) in figures.items()
            if (kept := [panel for panel in panels if panel[0] in self.cases])
        }

    def jobs_of(self, experiment: str) -> list[Job]:
        return [job for (name, _), job in self.jobs.items() if name == experiment]

    def stored_scores(self, experiment: str) -> list[Path]:
        """The earlier study's file, if one of this experiment's jobs is taken from there."""
        is_used = any(name == experiment for name, _ in self.stored)
        return [Path(self.settings["stored"], "scores", experiment + SUFFIX)] if is_used else []

    def tables(self) -> list[str]:
        whole = {case["value"] for case in self.cases.get("whole", [])}
        wanted = {"leaderboard": True, "table2": whole, "table3": whole & {"visual7w", "lxmert"}}
        return [name for name, is_wanted in wanted.items() if is_wanted]

    def legend(self) -> Legend:
        return Legend(
            miners={name: miner.label for name, miner in self.miners.items()},
            cases=self.cases,
            options={key: job["options"] for key, job in self.jobs.items()},
            stored=list(dict.fromkeys(miner for _, miner in self.stored)),
        )

    def minutes(self, experiment: str, miner: str) -> int:
        """Enough for every run to time out, up to the most that a job may ask for."""
        job = self.jobs[experiment, miner]
        runs = 1 + sum(case["repetitions"] for case in job["cases"])
        return min(10 + int(runs * job["timeout_seconds"] / 60), self.settings["job_minutes"])

    def _check_names(self, key: str, kind: str, known: Mapping[str, object]) -> None:
        _refuse_unknown(f"benchmark.{key}", kind, self.settings[key] or [], known)

    def _choose_miners(self) -> dict[str, Miner]:
        """One that needs an option, such as a program's path, waits until the config names it."""
        bases = find_miners(self.settings["folders"], self._commands)
        found = dict(bases)
        for name, entry in self._entries.items():
            if "miner" in entry:
                _refuse_unknown(f"benchmark.miners.{name}.miner", "miner", [entry["miner"]], bases)
                found[name] = replace(bases[entry["miner"]], name=checked_name(name), label=name)
        for key in ("miners", "only", "rerun"):
            self._check_names(key, "miner", found)
        for name in [*self._entries, *self.settings["only"]]:
            entry = self._entries.get(name, {})
            found[name] = replace(found[name], label=entry.get("label", found[name].label))
            found[name].check_options(entry.get("planted_options", {}))
            if unset := found[name].unset(entry.get("options", {})):
                raise InputError(f"benchmark.miners.{name}.options needs {', '.join(unset)}")
        return {
            name: found[name]
            for name in self.settings["only"] or found
            if name in self._entries or not found[name].unset({})
        }

    def _find_stored(self) -> dict[tuple[str, str], Path]:
        """A job is stored if all its runs are, on the same data sets and with the same options."""
        if not self.settings["stored"]:
            return {}
        folder = Path(self.settings["stored"])
        if not (folder / "scores").is_dir():
            raise InputError(
                f"benchmark.stored: {folder.absolute()} holds no runs; name a study's folder "
                "`benchmark`, such as a clone's results/snapshot/benchmark"
            )
        options = {
            tuple(run[key] for key in ("experiment", "miner", "corpus", "value", "seed")): run[
                "options"
            ]
            for path in (folder / "scores").glob(f"*{SUFFIX}")
            for run in read_records(path)
        }
        return {
            (experiment, miner): path
            for (experiment, miner), job in self.jobs.items()
            if miner not in self.settings["rerun"]
            and (path := folder / "runs" / experiment / (miner + SUFFIX)).is_file()
            and all(
                options.get((experiment, miner, case["corpus"], case["value"], seed))
                == job["options"]
                for case, seed in seeds_of(job)
            )
        }

    def _cases(self, name: str) -> list[Case]:
        experiment, place = EXPERIMENTS[name], f"tasks.{name}" if name in TASKS else name
        grid = self.settings["tasks"].get(name, {}) if name in TASKS else self.settings[name]
        repetitions = grid.get("repetitions", self.settings["repetitions"])

        def case(value: float | str, corpus: str) -> Case:
            source = self._sources.get(corpus)
            label = value if isinstance(value, str) else f"{value:,g}"
            if source and experiment.axis is None:
                label = source["label"]
            return Case(
                value=value, label=label, corpus=corpus, source=source, repetitions=repetitions
            )

        if experiment.axis is None:
            names = choose_datasets(
                self._sources,
                [*grid["datasets"], *(self._own if experiment.needs_flags else [])],
                f"benchmark.{name}.datasets",
                need_flags=experiment.needs_flags,
            )
            return [case(dataset, dataset) for dataset in names]
        corpus = ""
        if experiment.on_corpus:
            key = f"benchmark.{place}.corpus" if "corpus" in grid else "benchmark.corpus"
            corpus = grid.get("corpus", self.settings["corpus"])
            choose_datasets(self._sources, [corpus], key, need_flags=False)
        return [case(value, corpus) for value in grid.get("values", experiment.values)]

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
        base, task = entry.get("miner", miner.name), EXPERIMENTS[experiment].module
        return Job(
            experiment=experiment,
            miner=miner.name,
            base=base,
            folders=self.settings["folders"] if is_added else [],
            commands={name: line for name, line in self._commands.items() if name == base},
            options=with_truth if EXPERIMENTS[experiment].has_truth else options,
            cases=cases,
            seed=entry["seed"],
            threads=entry["threads"],
            timeout_seconds=entry["timeout_seconds"],
            memory_mb=entry["memory_mb"],
            digest="-".join([miner.digest, self._digest, *([_task_digest(task)] if task else [])]),
        )


_task_digest = cache(code_digest)


def _refuse_unknown(place: str, kind: str, names: Iterable[str], known: Iterable[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f"{place}: there is no {kind} {name!r}; the {kind}s are {', '.join(known)}"
            )


def _scope(experiment: str, case: Case) -> str:
    value = case["value"]
    return f"{experiment}/{value if isinstance(value, str | int) else format(value, 'g')}"
