"""Which comparisons a config asks for, and the jobs that they take."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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
_CORPORA_OF = {
    "subquestions": ("strategyqa", "hotpotqa_yes_no", "hotpotqa_paragraphs"),
    "pos": ("sst2", "esnli"),
    "order": ("sst2", "esnli"),
    "gender": ("sst2", "esnli"),
    "explanations": ("esnli",),
}


@dataclass(frozen=True)
class Trial:
    """One comparison."""

    question: str
    corpus: str
    learner: str
    """Either "ngrams" or "encoder"."""
    capability: str


class Plan:
    """`config` is the stage's part, with its defaults, and `data` the folder of downloads."""

    def __init__(self, config: Mapping[str, Any], data: Path) -> None:
        self.config = config
        self.files = {
            name: [str(data / file) for file in _FILES[name]] for name in config["corpora"]
        }
        self.files |= _hotpotqa_files(config["hotpotqa"])
        self.trials = list(self._trials())
        self.questions = list(dict.fromkeys(trial.question for trial in self.trials))
        if not self.trials:
            raise InputError("rda: none of these questions can be asked of these corpora")

    def settings(self, learner: str) -> Mapping[str, Any]:
        return self.config["encoder"] if learner == "encoder" else self.config

    def max_rows(self, corpus: str, learner: str) -> int | None:
        limits = [self.config["rows"].get(corpus), self.settings(learner)["rows"].get(corpus)]
        return min(filter(None, limits), default=None)

    def jobs(self) -> list[dict[str, str]]:
        """The wildcards of each job: all arms of one capability, for a run of seeds."""
        jobs = {}
        for trial in self.trials:
            n_seeds, step = (
                self.settings(trial.learner)[key] for key in ("seeds", "seeds_per_job")
            )
            for capability in (ORIGINAL, trial.capability):
                for first in range(0, n_seeds, step):
                    seeds = f"{first}-{min(first + step, n_seeds) - 1}"
                    job = trial.corpus, trial.learner, capability, seeds
                    jobs[job] = dict(
                        zip(("corpus", "learner", "capability", "seeds"), job, strict=True)
                    )
        return list(jobs.values())

    def encoder_options(self, learner: str) -> dict[str, Any] | None:
        """The arguments of EncoderLearner, or None for the default learner."""
        keys = "model", "learning_rates", "epochs", "batch_size", "max_length"
        return {key: self.config["encoder"][key] for key in keys} if learner == "encoder" else None

    def _trials(self) -> Iterator[Trial]:
        capabilities = {
            "subquestions": ["decomposition", "facts"],
            "pos": [f"pos_{tag}" for tag in self.config["tags"]],
            "order": ["order"],
            "gender": ["male_masked", "female_masked", "male_deleted", "female_deleted"],
            "explanations": ["explanation"],
        }
        for question in self.config["questions"]:
            with_encoder = question in self.config["encoder"]["questions"]
            for learner in ["ngrams", "encoder"] if with_encoder else ["ngrams"]:
                for corpus in (name for name in _CORPORA_OF[question] if name in self.files):
                    for capability in capabilities[question]:
                        yield Trial(question, corpus, learner, capability)


def _hotpotqa_files(config: Mapping[str, Any]) -> dict[str, list[str]]:
    paths = {key: config[key] for key in ("path", "decompositions") if config[key]}
    for key, path in paths.items():
        if not Path(path).is_file():
            raise InputError(f"rda.hotpotqa.{key}: there is no file at {Path(path).absolute()}")
    if paths and "path" not in paths:
        raise InputError("rda.hotpotqa.decompositions needs rda.hotpotqa.path, the questions")
    return {f"hotpotqa_{task}": list(paths.values()) for task in config["tasks"] if paths}
