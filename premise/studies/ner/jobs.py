"""Mining a tagger's errors, and fine-tuning it on the sentences of each arm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import pandas as pd
from tqdm import tqdm

import premise
from premise.core.counting import check_held_out
from premise.core.entities import entities
from premise.studies.ner.arms import Indices, Pool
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
        for values in tqdm(list(product(*grid.values())), "trying settings"):
            settings = dict(zip(grid, values, strict=True))
            tuned = (self._tuned(self.pool.choose("random", s)[0], settings, s) for s in seeds)
            scores = [f1(tagger, self.target, "validation") for tagger in tuned]
            trials.append({**settings, "validation_f1": sum(scores) / len(scores)})
        return pd.DataFrame(trials).sort_values("validation_f1", ascending=False, kind="stable")

    def compare(
        self, arms: Sequence[str], seeds: Sequence[int], settings: Mapping[str, Any]
    ) -> pd.DataFrame:
        """A row a run: its scores, and what its sentences held."""
        contents = self._pool_contents()
        runs = []
        for arm, seed in tqdm(list(product(arms, seeds)), "fine-tuning"):
            rows, filled = self.pool.choose(arm, seed)
            tuned = self._tuned(rows, settings, seed)
            f1s = {"f1": f1(tuned, self.target, "test"), "conll_f1": f1(tuned, self.source, "dev")}
            held = {**contents.iloc[rows].sum(), "filled_at_random": filled}
            runs.append({"arm": arm, "seed": seed, **f1s, "mode": "lenient", **held})
        return pd.DataFrame(runs)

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
    objective: Literal["label", "paper"],
    vectors: WordVectors,
    vectors_name: str,
    threads: int,
) -> premise.Result:
    """The patterns of the mining split, each checked on the test split if that was tagged too."""

    def split(name: str) -> premise.Dataset:
        rows = flags[flags["split"] == name]
        return premise.load(rows, tokens="tokens", gold="gold", pred="pred")

    result = premise.mine(split("mine"), objective=objective, vectors=vectors, threads=threads)
    patterns = result.patterns
    if "test" in set(flags["split"]):
        test = split("test")
        patterns = tuple(replace(one, held_out=check_held_out(one, test)) for one in patterns)
    return replace(result, patterns=patterns, settings={**result.settings, "vectors": vectors_name})
