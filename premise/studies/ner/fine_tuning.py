"""Fine-tuning each base tagger on the sentences of an arm. docs/studies/ner.md has the design."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from statistics import fmean
from typing import Any, Self

import pandas as pd

from premise.core.entities import entities
from premise.progress import Progress
from premise.result import Result
from premise.studies.ner.arms import ARMS, OBJECTIVE_OF_ARM, Indices, Pool
from premise.studies.ner.bilstm import BiLstm
from premise.studies.ner.corpora import Corpus
from premise.studies.ner.tagger import f1, predict
from premise.studies.ner.vectors import load_vectors

Settings = Mapping[str, Any]

_FIRST_TRIAL_SEED = 10**6
"""Settings and designs are chosen with seeds that the comparison does not use."""


@dataclass(frozen=True)
class BaseTagger:
    """A tagger before fine-tuning, and the pool as its own patterns and confidence see it."""

    name: str
    model: BiLstm
    target: Corpus
    pool: Callable[[int], Pool]
    """For a number of sentences a pattern. Each is made once, and keeps its predictions."""

    def choose(self, arm: str, design: str, per_pattern: int, seed: int) -> tuple[Indices, int]:
        return self.pool(per_pattern).choose(arm, seed, design)

    def tuned(self, rows: Indices, settings: Settings, seed: int) -> BiLstm:
        sentences = [self.target.splits["pool"][row] for row in rows]
        return self.model.trained(sentences, self.target.types, seed=seed, **settings)

    def contents(self, rows: Indices) -> dict[str, int]:
        """What these sentences of the pool hold, and how much of it the tagger gets wrong."""
        sentences = [self.target.splits["pool"][row] for row in rows]
        gold = [set(entities(sentence.tags)) for sentence in sentences]
        found = [set(entities(tags)) for tags in predict(self.model, sentences, self.target.types)]
        pairs = list(zip(gold, found, strict=True))
        return {
            "sentences": len(sentences),
            "tokens": sum(len(sentence.tokens) for sentence in sentences),
            "entities": sum(map(len, gold)),
            "wrong_sentences": sum(one != other for one, other in pairs),
            "missed_entities": sum(len(one - other) for one, other in pairs),
        }


@dataclass(frozen=True)
class FineTuning:
    """The same training for every arm. `study` is the config's part `ner`."""

    taggers: Sequence[BaseTagger]
    source: Corpus
    target: Corpus
    study: Mapping[str, Any]

    @classmethod
    def load(
        cls, files: Any, names: Sequence[str], study: Mapping[str, Any], arm: str = "random"
    ) -> Self:
        """`files` has each tagger's weights and, if the arm needs them, its patterns."""
        vectors, target = load_vectors(*files.vectors), Corpus.load(files.target)
        texts = [sentence.tokens for sentence in target.splits["pool"]]
        taggers = []
        for place, name in enumerate(names):
            model, results = BiLstm.load(files.models[place], vectors), {}
            if arm in OBJECTIVE_OF_ARM:
                results[OBJECTIVE_OF_ARM[arm]] = Result.load(files.results[place])
            confidence = cache(partial(model.confidence, texts))
            pool = cache(partial(Pool, texts, confidence, results, study["patterns"]))
            taggers.append(BaseTagger(name, model, target, pool))
        return cls(taggers, Corpus.load(files.source), target, study)

    def try_settings(self) -> pd.DataFrame:
        """Each setting's F1 on the validation split, for each budget, the best first.

        They are tried with the random arm, so that the choice can favour only the baseline.
        """
        grid, trials = self.study["fine_tuning"], []
        plan = list(product(self._repetitions("random"), product(*grid.values())))
        for per_pattern, values in Progress(plan, "trying settings"):
            settings = dict(zip(grid, values, strict=True))
            score = self._validate("random", "", per_pattern, settings, self.study["trials"])
            trials.append({"budget": self._budget(per_pattern), **settings, "validation_f1": score})
        return pd.DataFrame(trials).sort_values(
            ["budget", "validation_f1"], ascending=[True, False], kind="stable"
        )

    def try_designs(self, arm: str, trials: pd.DataFrame) -> pd.DataFrame:
        """The same for each of the arm's designs, at the main budget. Empty if it has only one."""
        per_pattern, n_runs = self.study["per_pattern"], self.study["design_trials"]
        settings = self._best_settings(trials, per_pattern)
        scores = [
            (arm, design, self._validate(arm, design, per_pattern, settings, n_runs))
            for design in Progress([design for design in ARMS[arm] if design], "designs")
        ]
        designs = pd.DataFrame(scores, columns=["arm", "design", "validation_f1"])
        return designs.sort_values("validation_f1", ascending=False, kind="stable")

    def run_arm(self, arm: str, design: str, trials: pd.DataFrame) -> pd.DataFrame:
        """A row a run: its scores, and what its sentences held."""
        plan = [
            (per_pattern, tagger, seed)
            for per_pattern, repetitions in self._repetitions(arm).items()
            for tagger, seed in self._seeds(repetitions)
        ]
        runs = []
        for per_pattern, tagger, seed in Progress(plan, "fine-tuning"):
            rows, filled = tagger.choose(arm, design, per_pattern, seed)
            tuned = tagger.tuned(rows, self._best_settings(trials, per_pattern), seed)
            run = {"arm": arm, "design": design, "tagger": tagger.name, "seed": seed}
            run |= {"budget": len(rows), "f1": f1(tuned, self.target, "test"), "mode": "lenient"}
            if per_pattern == self.study["per_pattern"]:
                run["conll_f1"] = f1(tuned, self.source, "dev")
            runs.append({**run, **tagger.contents(rows), "filled_at_random": filled})
        return pd.DataFrame(runs)

    def _repetitions(self, arm: str) -> dict[int, int]:
        """Runs of each base tagger, by the sentences a pattern. A budget must fit the pool."""
        curve, most = self.study["curve"], len(self.target.splits["pool"])
        further = curve["per_pattern"] if arm == "random" or arm in curve["arms"] else []
        fitting = {each: curve["repetitions"] for each in further if self._budget(each) <= most}
        return fitting | {self.study["per_pattern"]: self.study["repetitions"]}

    def _budget(self, per_pattern: int) -> int:
        return self.study["patterns"] * per_pattern

    def _seeds(self, each: int, first: int = 0) -> Iterator[tuple[BaseTagger, int]]:
        """No two taggers share a seed, or a lucky sample of sentences would seem to replicate."""
        for run in range(each * len(self.taggers)):
            yield self.taggers[run % len(self.taggers)], first + run

    def _best_settings(self, trials: pd.DataFrame, per_pattern: int) -> Settings:
        tried = trials[trials["budget"] == self._budget(per_pattern)]
        return tried[list(self.study["fine_tuning"])].to_dict("records")[0]

    def _validate(
        self, arm: str, design: str, per_pattern: int, settings: Settings, n_runs: int
    ) -> float:
        scores = []
        for tagger, seed in self._seeds(n_runs, _FIRST_TRIAL_SEED):
            rows, _ = tagger.choose(arm, design, per_pattern, seed)
            scores.append(f1(tagger.tuned(rows, settings, seed), self.target, "validation"))
        return fmean(scores)
