"""How often noise gives a finding, and how often a planted cause is found.

The texts are real and the outcomes are drawn. docs/calibration.md has the method and the figures.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import norm
from tqdm import tqdm

import premise
from premise.core.tokenizer import Tokenizer
from premise.mining import engine
from premise.stats.counts import wilson_interval

Counts = dict[str, bool]
"""What one run counts towards each line of the table."""

N_ROWS = 1000
EASY = -1.2
"""The logit of an error in a typical row."""
ITEM_SPREAD = 2.0
"""The standard deviation of an item's logit. Its rows then correlate by about 0.4."""
FOUND_F1 = 0.8
SEEDS_A_BATCH = 20
"""Seeds that share their texts. Each has its own outcomes."""

# Leads take time and change no pattern.
explain, compare = (
    partial(each, leads=False, threads=1) for each in (premise.explain, premise.compare)
)
mine = partial(premise.mine, threads=1)


@dataclass
class Texts:
    folder: Path
    batch: int = 0

    @cached_property
    def requests(self) -> NDArray[np.object_]:
        """banking77's training requests, none twice."""
        return pd.read_csv(self.folder / "banking77/train.csv")["text"].str.lower().unique()

    @cached_property
    def problems(self) -> NDArray[np.object_]:
        path = self.folder / "gsm8k/example_model_solutions.jsonl"
        return pd.read_json(path, lines=True)["question"].str.lower().unique()

    @cached_property
    def classified(self) -> pd.DataFrame:
        """banking77's test requests, with the margin by which a linear classifier is right."""
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        train, test = (pd.read_csv(self.folder / f"banking77/{n}.csv") for n in ("train", "test"))
        model = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
        scores = model.fit(train["text"], train["category"]).decision_function(test["text"])
        is_gold = model.classes_ == test["category"].to_numpy(object)[:, None]
        margins = scores[is_gold] - np.where(is_gold, -np.inf, scores).max(axis=1)
        texts = test["text"].str.lower()
        return pd.DataFrame({"text": texts, "margin": margins, "pin": holds("pin", texts)})

    def draw(self, size: int, texts: Any = None) -> NDArray[np.object_]:
        """Requests, unless other texts are given. They stay the same until `batch` changes."""
        texts = np.asarray(self.requests if texts is None else texts, object)
        return np.random.default_rng([self.batch, size]).choice(texts, size, replace=False)


def holds(word: str, texts: Any) -> NDArray[np.bool_]:
    return np.array([word in Tokenizer()(text) for text in texts])


def flags(random: Generator, logits: NDArray[np.float64]) -> NDArray[np.bool_]:
    return random.random(len(logits)) < expit(logits)


def difficulties(random: Generator, items: NDArray[np.integer]) -> NDArray[np.float64]:
    """Each row's logit, which belongs to its item and has nothing to do with its words."""
    return random.normal(EASY, ITEM_SPREAD, items.max() + 1)[items]


def plant_word(random: Generator, texts: NDArray[np.object_]) -> NDArray[np.bool_]:
    """The rows of a word that is in 5% to 20% of the texts."""
    rows = premise.Dataset.from_texts(texts, np.zeros(len(texts), bool))
    shares = rows.matrix.sum(axis=0) / len(rows)
    words = [w for w, share in zip(rows.vocabulary, shares, strict=True) if 0.05 <= share <= 0.2]
    return holds(random.choice([word for word in words if word.isalpha()]), texts)


def finds(result: premise.Result, texts: Any, planted: NDArray[np.bool_]) -> bool:
    worse = [pattern.direction == "error" for pattern in result.patterns]
    matches = result.match(list(texts)).T[np.array(worse, bool)]
    f1 = 2 * (matches & planted).sum(axis=1) / (matches.sum(axis=1) + planted.sum())
    return bool((f1 >= FOUND_F1).any())


def alarms(result: premise.Result) -> bool:
    return bool(result.patterns) or any(part.findings.patterns for part in result.parts)


def noise(name: str, texts: Any, errors: Any, items: Any = None) -> Counts:
    """The last line shows that the case is hard: it is what ignoring the items would give."""
    return {
        name: alarms(explain(texts, errors, items=items)),
        f"{name}: mine": alarms(mine(texts, errors, items=items)),
        f"{name}: mine, rows taken as independent": alarms(mine(texts, errors, independent=True)),
    }


def rows_an_item(size: int, source: Texts, random: Generator) -> Counts:
    items = np.arange(N_ROWS) // size
    texts = source.draw(items[-1] + 1)[items]
    return noise(f"{size} rows an item", texts, flags(random, difficulties(random, items)))


def few_repeated(source: Texts, random: Generator) -> Counts:
    items = np.repeat(np.arange(N_ROWS), np.where(np.arange(N_ROWS) % 200, 1, 20))
    texts, errors = source.draw(N_ROWS)[items], flags(random, difficulties(random, items))
    held = explain(texts, errors, holdout=0.3, seed=source.batch)
    return noise("0.5% of the texts 20 times", texts, errors) | {
        "the same with a holdout": alarms(held),
        "the same, confirmed": any(p.held_out and p.held_out.confirmed for p in held.patterns),
    }


def passages(source: Texts, random: Generator) -> Counts:
    items = np.arange(N_ROWS) // 10
    passage = source.draw(items[-1] + 1, source.problems)
    texts = passage[items] + " " + source.draw(N_ROWS)
    return noise("10 questions a passage", texts, flags(random, difficulties(random, items)), items)


def skewed_scores(source: Texts, random: Generator) -> Counts:
    scores = random.lognormal(0, 1.5, N_ROWS)
    return {"skewed scores": alarms(explain(source.draw(N_ROWS), scores=scores))}


def constant_scores(source: Texts, random: Generator) -> Counts:
    scores = np.where(random.random(N_ROWS) < 0.9, 1, 1 + random.beta(0.3, 0.5, N_ROWS))
    result = explain(source.draw(N_ROWS), scores=scores)
    return {"scores of which 90% are one value": alarms(result)}


def equal_models(size: int, source: Texts, random: Generator) -> Counts:
    """Both models find one word hard, and each has its own luck with each item."""
    items = np.arange(N_ROWS) // size
    texts = source.draw(items[-1] + 1)
    shared = difficulties(random, items) + 2 * plant_word(random, texts)[items]
    old, new = (flags(random, shared + random.normal(0, 1.5, len(texts))[items]) for _ in range(2))
    result = compare(texts[items], old, new)
    name = "two equal models" + f", {size} rows an item" * (size > 1)
    return {name: alarms(result), f"{name}: the gate fails": bool(result.regressions)}


def confusions(source: Texts, random: Generator) -> Counts:
    gold = random.integers(4, size=N_ROWS)
    pred = np.where(random.random(N_ROWS) < 0.3, (gold + random.integers(1, 4, N_ROWS)) % 4, gold)
    table = {"text": source.draw(N_ROWS), "label": gold, "prediction": pred}
    result = explain(premise.load(pd.DataFrame(table)), conditions=["words"])
    return {
        "any of ten confusions, by words alone": any(
            part.findings.patterns for part in result.parts
        )
    }


def planted_in_items(source: Texts, random: Generator) -> Counts:
    """The single row is the first of the five."""
    items = np.arange(2 * N_ROWS) // 5
    texts = source.draw(items[-1] + 1)
    planted = plant_word(random, texts)
    errors = flags(random, difficulties(random, items) + 2.5 * planted[items])
    one, five = explain(texts, errors[::5]), explain(texts[items], errors)
    return {
        "a word, one row an item": finds(one, texts, planted),
        "a word, five rows an item": finds(five, texts, planted),
    }


def planted_in_scores(source: Texts, random: Generator) -> Counts:
    texts = source.draw(N_ROWS)
    planted = plant_word(random, texts)
    scores = np.exp(1.5 * random.normal(-0.6 * planted))
    name, cut = "a shift in skewed scores", scores < np.median(scores)
    return {
        name: finds(explain(texts, scores=scores), texts, planted),
        f"{name}, cut at the median": finds(explain(texts, cut), texts, planted),
    }


def pin_regression(source: Texts, random: Generator) -> Counts:
    """Each model is the classifier with noise of its own on the margins."""
    rows = source.classified
    texts, pin = rows["text"].tolist(), rows["pin"].to_numpy()
    old, new = random.random((2, len(rows))) < norm.cdf(-rows["margin"] / 0.5)
    counts = {}
    for name, broken in ("alone", old | pin), ("among noise", new | pin):
        result = compare(texts, old, broken)
        counts[f"PIN requests broken {name}"] = finds(result, texts, pin)
        counts[f"PIN requests broken {name}: the gate fails"] = bool(result.regressions)
    return counts


def applied(source: Texts, random: Generator) -> Counts:
    """A word adds to the logit in two sources. Among the new rows, more of its own are easy."""
    texts = source.draw(2 * N_ROWS)
    planted = plant_word(random, texts)
    old_items, new_items = np.split(np.arange(len(texts)).repeat(3), 2)

    def rows(items: NDArray[np.integer], hard_share: float, effect: float) -> premise.Dataset:
        is_hard = (random.random(len(texts)) < np.where(planted, hard_share, 0.5))[items]
        logits = random.normal(-3, 1, len(texts))[items] + 2 * is_hard + effect * planted[items]
        table = {"text": texts[items], "error": flags(random, logits), "hard": is_hard}
        return premise.load(table)

    result = mine(rows(old_items, 0.5, 2.5), covariates=["hard"])
    intact, removed = (set(result.apply(rows(new_items, 0.1, e))["verdict"]) for e in (2.5, 0))
    return {
        "apply, an intact effect: called changed": bool(intact & {"fixed", "improved", "worse"}),
        "apply, an intact effect: called fixed": "fixed" in intact,
        "apply, a removed effect: called fixed": "fixed" in removed,
    }


Case = Callable[[Texts, Generator], Counts]
CASES: dict[str, list[Case]] = {
    "items": [partial(rows_an_item, size) for size in (2, 5, 10)],
    "repeats": [few_repeated],
    "passages": [passages],
    "scores": [skewed_scores, constant_scores],
    "models": [partial(equal_models, size) for size in (1, 5)],
    "confusions": [confusions],
    "power": [planted_in_items, planted_in_scores],
    "pin": [pin_regression],
    "apply": [applied],
}


def remembering(propose: Callable[..., Any]) -> Callable[..., Any]:
    """The conditions to try depend on the texts alone, and take most of a small search's time."""
    latest: dict[Any, Any] = {}

    def remembered(rows: Any, kinds: Any) -> Any:
        key = tuple(rows.texts), tuple(kinds)
        latest[key] = latest.pop(key, None) or propose(rows, kinds)
        while len(latest) > 4:
            del latest[next(iter(latest))]
        return latest[key]

    return remembered


def table_lines(case: Case, source: Texts, seeds: range, stream: list[int]) -> Iterator[str]:
    start = time.process_time()
    counts = []
    for seed in tqdm(seeds, leave=False, disable=None):
        source.batch = seed // SEEDS_A_BATCH
        counts.append(case(source, np.random.default_rng([*stream, seed])))
    runs = pd.DataFrame(counts)
    seconds = time.process_time() - start
    for name, hits in runs.sum().items():
        low, high = wilson_interval(hits, len(runs))
        share = f"{hits / len(runs):.1%} ({low:.1%} to {high:.1%})"
        yield f"| {name} | {hits} of {len(runs)} | {share} | {seconds:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds banking77 and gsm8k")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000, help="those below served to tune")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    source = Texts(arguments.data)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    print("| case | runs | share (95% interval) | CPU seconds |\n|---|---|---|---|")
    with patch.object(engine, "propose", remembering(engine.propose)):
        for name in arguments.only:
            for place, case in enumerate(CASES[name]):
                print(
                    *table_lines(case, source, seeds, [*name.encode(), place]), sep="\n", flush=True
                )


if __name__ == "__main__":
    main()
