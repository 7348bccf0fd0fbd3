"""Whether the sizes that a report states hold on new rows. docs/calibration.md has the figures."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

import premise
from benchmarks.drawn import (
    Case,
    Floats,
    Mask,
    Requests,
    compare,
    explain,
    parse_arguments,
    plant_words,
    run,
)
from premise.report.folding import fold
from premise.stats.items import split_items
from premise.studies.evals.corpora import read_eval
from premise.studies.evals.plan import FILES, WITH_ERRORS

N_ROWS = 2000

Claim = dict[str, object]
Plant = Callable[[premise.Dataset, Generator], Mask]


def many_words(rows: premise.Dataset, random: Generator) -> Mask:
    return plant_words(random, rows, 0.02, 0.1, n_words=12)


def one_word(rows: premise.Dataset, random: Generator) -> Mask:
    return plant_words(random, rows, 0.03, 0.06)


def long_texts(rows: premise.Dataset, random: Generator) -> Mask:
    return rows.lengths > np.quantile(rows.lengths, random.uniform(0.5, 0.8))


def flags(plant: Plant, rate: float, source: Requests, random: Generator) -> list[Claim]:
    rows = source.draw(N_ROWS)
    chances = np.where(plant(rows, random), rate, 0.15)
    return claims(explain(rows.with_errors(random.random(N_ROWS) < chances)), chances)


def values(n_worse: int, source: Requests, random: Generator) -> list[Claim]:
    """Some of the twenty values of a column raise the error rate."""
    kinds = np.arange(N_ROWS) % 20
    chances = np.where(kinds < n_worse, 0.3, 0.15)
    table = {
        "category": [f"kind {each}" for each in kinds],
        "error": random.random(N_ROWS) < chances,
    }
    return claims(explain(table), chances)


def scores(source: Requests, random: Generator) -> list[Claim]:
    rows = source.draw(N_ROWS)
    means = np.where(many_words(rows, random), 0.45, 0)
    return claims(explain(rows, scores=random.normal(means), lower_is_better=True), means)


def changes(source: Requests, random: Generator) -> list[Claim]:
    """The new model gains elsewhere what it loses on the words."""
    rows = source.draw(N_ROWS)
    rises = np.where(many_words(rows, random), 0.16, -0.1)
    old, new = (rows.with_errors(random.random(N_ROWS) < 0.25 + each) for each in (0, rises))
    return claims(compare(old, new), rises)


def claims(result: premise.Result, truth: Floats) -> list[Claim]:
    """Each weakness beside its true mean, and its true excess given the other patterns."""
    assert result.dataset is not None
    findings = fold(result.patterns, result.n_rows)
    covers = [each.head.cover(result.dataset) for each in findings]
    losses = result.dataset.losses - (result.before.losses if result.before else 0)
    gaps = np.linalg.lstsq(np.transpose([*covers, np.ones(len(truth))]), np.c_[truth, losses])[0]
    listed = []
    for finding, rows, (true_gap, seen_gap) in zip(findings, covers, gaps, strict=False):
        effect, excess = finding.effect, true_gap * rows.sum()
        if finding.head.direction == "error" and (ends := effect.excess_interval):
            low, high = effect.change_interval or effect.interval
            listed.append(
                {
                    "holds": low <= truth[rows].mean() <= high,
                    "excess holds": ends[0] - 1e-6 <= excess <= ends[1],
                    "claimed": effect.excess,
                    "seen": seen_gap * rows.sum(),
                    "true": excess,
                }
            )
    return listed


def followed(source: Requests, random: Generator) -> list[Claim]:
    """The verdicts of `apply` on new draws: of the same model, and of one without the causes."""
    rows = source.draw(N_ROWS)
    listed = []
    for plant, rate in (many_words, 0.32), (one_word, 0.6):
        chances = np.where(plant(rows, random), rate, 0.15)
        result = explain(rows.with_errors(random.random(N_ROWS) < chances))
        for model, later in ("the same model", chances), ("a mended model", 0.15):
            new = rows.with_errors(random.random(N_ROWS) < later)
            for test, data in ("paired", new), ("unpaired", new.take(np.arange(N_ROWS)[::-1])):
                table = result.apply(data).query("direction == 'error'")
                name = f"{'weak causes' if rate < 0.5 else 'a strong cause'}, {model}, {test}"
                listed += [{"case": name, "verdict": each} for each in table["verdict"]]
    return listed


def halves(name: str, arguments: argparse.Namespace) -> Iterator[dict[str, object]]:
    """Each half's patterns, beside their error rate in the other half."""
    dataset = read_eval(name, [str(arguments.data / file) for file in FILES[name]])
    for seed in arguments.seeds[name]:
        is_first = split_items(dataset.item_ids, 0.5, seed)
        sides = [dataset.take_with_items(np.flatnonzero(each)) for each in (is_first, ~is_first)]
        results = [explain(side) for side in sides]
        for result, other, others_result in zip(results, sides[::-1], results[::-1], strict=True):
            for pattern in result.patterns:
                if not (rows := pattern.cover(other)).any():
                    continue
                lean = other.outcome.sign * (1 if pattern.direction == "error" else -1)
                rate = other.outcome.mean(rows)
                yield {
                    "eval": name,
                    "firm": pattern.is_firm,
                    "estimate above": lean * (pattern.effect.estimate - rate) > 0,
                    "mean above": lean * (pattern.effect.mean - rate) > 0,
                    "found again": is_among(rows, pattern.direction, others_result),
                }


def is_among(rows: Mask, direction: str, result: premise.Result) -> bool:
    """Whether a pattern that leans the same way has much the same rows: an F1 of 0.5."""
    assert result.dataset is not None
    covers = (each.cover(result.dataset) for each in result.patterns if each.direction == direction)
    return any(4 * (rows & own).sum() >= rows.sum() + own.sum() for own in covers)


PLANTED: dict[str, Case] = {
    "twelve-words": partial(flags, many_words, 0.32),
    "one-word": partial(flags, one_word, 0.3),
    "strong-word": partial(flags, one_word, 0.5),
    "length": partial(flags, long_texts, 0.21),
    "one-value": partial(values, 1),
    "five-values": partial(values, 5),
    "scores": scores,
    "changes": changes,
}


def print_planted(arguments: argparse.Namespace) -> None:
    print("| cause | patterns | intervals hold | of the excess | excess claimed | at face value |")
    print("|---|---|---|---|---|---|")
    for name in filter(PLANTED.__contains__, arguments.seeds):
        table = pd.DataFrame(
            [each for seed in run(name, PLANTED[name], arguments) for each in seed]
        )
        if len(table):
            held = [f"{table[each].mean():.1%}" for each in ("holds", "excess holds")]
            ratios = [
                f"{table[each].sum() / table['true'].sum():.2f}" for each in ("claimed", "seen")
            ]
            print(f"| {name} | {len(table)} | {' | '.join(held + ratios)} |", flush=True)


def main() -> None:
    n_seeds = dict.fromkeys(PLANTED, 100) | {"one-value": 150, "five-values": 150, "apply": 40}
    n_seeds |= dict.fromkeys(WITH_ERRORS, 3)
    arguments = parse_arguments(__doc__, n_seeds)
    print_planted(arguments)
    if "apply" in arguments.seeds:
        table = pd.DataFrame([each for seed in run("apply", followed, arguments) for each in seed])
        print(f"\n{pd.crosstab(table['case'], table['verdict']).to_string()}", flush=True)
    real = [each for name in arguments.seeds if name in FILES for each in halves(name, arguments)]
    for key in ("eval", "firm") if real else ():
        table = pd.DataFrame(real).assign(patterns=1).set_index(["eval", "firm"])
        print(f"\n{table.groupby(key).sum().to_string()}")


if __name__ == "__main__":
    main()
