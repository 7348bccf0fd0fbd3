"""Mining a tagger's errors, and fine-tuning it on the sentences of each arm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean
from typing import Any, Literal

import pandas as pd

import premise
from premise.core.counting import check_held_out
from premise.core.entities import entities
from premise.progress import Progress
from premise.studies.ner.arms import ARMS, Indices, Pool
from premise.studies.ner.bilstm import BiLstm
from premise.studies.ner.corpora import Corpus
from premise.studies.ner.tagger import f1, predict
from premise.studies.ner.vectors import WordVectors


@dataclass(frozen=True)
class FineTuning:
    """The same training for every arm."""

    tagger: BiLstm
    source: Corpus
    target: Corpus
    pool: Pool

    def try_settings(self, grid: Mapping[str, Sequence[Any]], seeds: Sequence[int]) -> pd.DataFrame:
        """Each setting's F1 on the validation split, the best first.

        Tried with the random arm, so that the choice can favour only the baseline.
        """
        trials = []
        for values in Progress(list(product(*grid.values())), "trying settings"):
            settings = dict(zip(grid, values, strict=True))
            score = self._validate("random", "", settings, seeds)
            trials.append({**settings, "validation_f1": score})
        return pd.DataFrame(trials).sort_values("validation_f1", ascending=False, kind="stable")

    def try_designs(
        self, arms: Sequence[str], settings: Mapping[str, Any], seeds: Sequence[int]
    ) -> pd.DataFrame:
        """The same for each design of the arms that have several."""
        designs = [(arm, design) for arm in arms for design in ARMS[arm] if design]
        scores = [
            self._validate(arm, design, settings, seeds)
            for arm, design in Progress(designs, "designs")
        ]
        trials = pd.DataFrame(designs, columns=["arm", "design"]).assign(validation_f1=scores)
        return trials.sort_values("validation_f1", ascending=False, kind="stable")

    def compare(
        self, designs: Mapping[str, str], seeds: Sequence[int], settings: Mapping[str, Any]
    ) -> pd.DataFrame:
        """A row a run: its scores, and what its sentences held. `designs` has one for each arm."""
        contents = self._pool_contents()
        runs = []
        for arm, seed in Progress(list(product(designs, seeds)), "fine-tuning"):
            rows, filled = self.pool.choose(arm, seed, designs[arm])
            tuned = self._tuned(rows, settings, seed)
            f1s = {"f1": f1(tuned, self.target, "test"), "conll_f1": f1(tuned, self.source, "dev")}
            held = {**contents.iloc[rows].sum(), "filled_at_random": filled}
            runs.append(
                {"arm": arm, "design": designs[arm], "seed": seed, **f1s, "mode": "lenient", **held}
            )
        return pd.DataFrame(runs)

    def _validate(
        self, arm: str, design: str, settings: Mapping[str, Any], seeds: Sequence[int]
    ) -> float:
        taggers = (self._tuned(self.pool.choose(arm, s, design)[0], settings, s) for s in seeds)
        return fmean(f1(tagger, self.target, "validation") for tagger in taggers)

    def _tuned(self, rows: Indices, settings: Mapping[str, Any], seed: int) -> BiLstm:
        sentences = [self.target.splits["pool"][row] for row in rows]
        return self.tagger.trained(sentences, self.target.types, seed=seed, **settings)

    def _pool_contents(self) -> pd.DataFrame:
        sentences = self.target.splits["pool"]
        gold = [set(entities(sentence.tags)) for sentence in sentences]
        found = [set(entities(tags)) for tags in predict(self.tagger, sentences, self.target.types)]
        pairs = list(zip(gold, found, strict=True))
        return pd.DataFrame(
            {
                "sentences": 1,
                "tokens": self.pool.lengths,
                "entities": list(map(len, gold)),
                "wrong_sentences": [int(one != other) for one, other in pairs],
                "missed_entities": [len(one - other) for one, other in pairs],
            }
        )


def mine_flags(
    flags: pd.DataFrame,
    objective: Literal["label", "paper", "explain"],
    vectors: WordVectors,
    vectors_name: str,
    threads: int,
) -> premise.Result:
    """The patterns of the mining split, each checked on the test split if that was tagged too."""

    def split(name: str) -> premise.Dataset:
        rows = flags[flags["split"] == name]
        return premise.load(rows, tokens="tokens", gold="gold", pred="pred")

    if objective == "explain":
        result = premise.explain(split("mine"), vectors=vectors, threads=threads)
    else:
        result = premise.mine(split("mine"), objective=objective, vectors=vectors, threads=threads)
    patterns = result.patterns
    if "test" in set(flags["split"]):
        test = split("test")
        patterns = tuple(replace(one, held_out=check_held_out(one, test)) for one in patterns)
    return replace(result, patterns=patterns, settings={**result.settings, "vectors": vectors_name})
