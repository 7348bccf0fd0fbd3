"""Which comparisons a config asks for, and the jobs that they take."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from premise.errors import InputError

ORIGINAL = "original"
"""The unchanged texts, whose codes all comparisons on a corpus share."""

_FILES = {
    "sst2": ["sst2_sentences/stsa.binary.train"],
    "esnli": [f"esnli/{name}.test" for name in ("s1", "s2", "labels", "preproc1_expl_1")],
    "strategyqa": ["strategyqa/train.json"],
}
_ENCODER_OPTIONS = ("model", "learning_rates", "epochs", "batch_size", "max_length")
_CORPORA_OF = {
    "subquestions": ("strategyqa", "hotpotqa_yes_no", "hotpotqa_paragraphs"),
    "pos": ("sst2", "esnli"),
    "order": ("sst2", "esnli"),
    "gender": ("sst2", "esnli"),
    "explanations": ("esnli",),
}


@dataclass(frozen=True)
class PlannedComparison:
    question: str
    corpus: str
    learner: str
    """Either "ngrams" or "encoder"."""
    capability: str


class RdaPlan:
    """`config` is the stage's part, with its defaults, and `data` the folder of downloads."""

    def __init__(self, config: Mapping[str, Any], data: Path) -> None:
        self.config = config
        self.files = {
            name: [str(data / file) for file in _FILES[name]] for name in config["corpora"]
        }
        self.files |= _hotpotqa_files(config["hotpotqa"])
        self.trials = list(self._trials())
        self.questions = list(dict.fromkeys(trial.question for trial in self.trials))
        self.encoder_options = {key: config["encoder"][key] for key in _ENCODER_OPTIONS}
        if not self.trials:
            raise InputError("rda: none of these questions can be asked of these corpora")

    def max_rows(self, corpus: str, learner: str) -> int | None:
        limits = [self.config["rows"].get(corpus), self._settings(learner)["rows"].get(corpus)]
        return min(filter(None, limits), default=None)

    def jobs(self) -> list[dict[str, str]]:
        """The wildcards of each job: all arms of one capability, for a run of seeds."""
        coded = dict.fromkeys(
            (trial.corpus, trial.learner, capability)
            for trial in self.trials
            for capability in (ORIGINAL, trial.capability)
        )
        return [
            {"corpus": corpus, "learner": learner, "capability": capability, "seeds": seeds}
            for corpus, learner, capability in coded
            for seeds in self._seed_runs(learner)
        ]

    def _seed_runs(self, learner: str) -> list[str]:
        n_seeds, step = (self._settings(learner)[key] for key in ("seeds", "seeds_per_job"))
        return [f"{first}-{min(first + step, n_seeds) - 1}" for first in range(0, n_seeds, step)]

    def _settings(self, learner: str) -> Mapping[str, Any]:
        return self.config["encoder"] if learner == "encoder" else self.config

    def _trials(self) -> Iterator[PlannedComparison]:
        capabilities = {
            "subquestions": ["decomposition", "facts"],
            "pos": [f"pos_{tag}" for tag in self.config["tags"]],
            "order": ["order"],
            "gender": ["male_masked", "female_masked", "male_deleted", "female_deleted"],
            "explanations": ["explanation"],
        }
        possible = {
            f"{corpus}/{capability}": PlannedComparison(question, corpus, "ngrams", capability)
            for question, corpora in _CORPORA_OF.items()
            for corpus, capability in product(corpora, capabilities[question])
        }
        with_encoder = self.config["encoder"]["comparisons"]
        if unknown := [name for name in with_encoder if name not in possible]:
            raise InputError(
                f"rda.encoder.comparisons: there is no {unknown[0]!r}; "
                f"choose from {', '.join(possible)}"
            )
        for name, trial in possible.items():
            if trial.question in self.config["questions"] and trial.corpus in self.files:
                yield trial
                if name in with_encoder:
                    yield replace(trial, learner="encoder")


def _hotpotqa_files(config: Mapping[str, Any]) -> dict[str, list[str]]:
    paths = {key: config[key] for key in ("path", "decompositions") if config[key]}
    for key, path in paths.items():
        if not Path(path).is_file():
            raise InputError(f"rda.hotpotqa.{key}: there is no file at {Path(path).absolute()}")
    if paths and "path" not in paths:
        raise InputError("rda.hotpotqa.decompositions needs rda.hotpotqa.path, the questions")
    return {f"hotpotqa_{task}": list(paths.values()) for task in config["tasks"] if paths}
