"""Subjects planted in texts that are not English, with the multilingual encoder and without.

The folder holds Debian 12's `Packages` and `Translation-*` of main, unpacked, and the folder
`fortunes` of its packages fortunes-es and fortunes-ru.
"""

import argparse
import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

import premise
from premise.studies.evals.planted import ERROR_RATES, f1

ROWS = 2_000
SUBJECTS = 8
SHUFFLES = 10
NO_SUBJECTS = "misc", "utils", "varios", "refranes", "proverbios", "fomenko", "armenian"
"""These name a form or an author, or hold the rest. Their texts are left out."""

Labelled = dict[str, str]
"""The subject of each text."""


def sayings(language: str, folder: Path) -> Labelled:
    """Each file is a subject. The line that names a saying's author is left out."""
    files = sorted((folder / "fortunes" / language).glob("*"))
    return {
        " ".join(re.sub(r"(?ms)^\s+--.*", "", text).split()): file.stem
        for file in files
        if file.is_file() and re.fullmatch(r"[a-z_]+(\.fortunes)?", file.name)
        for text in file.read_text("utf-8", "replace").split("\n%\n")
    }


def descriptions(languages: str, folder: Path) -> Labelled:
    """Of one package from each source, in one of the languages. Its section is its subject."""
    translations = [_described(folder / f"Translation-{each}") for each in languages.split()]
    random = np.random.default_rng(0)
    by_source: dict[str, tuple[str, str]] = {}
    for package, source, section in _packages(folder / "Packages"):
        if all(package in each for each in translations):
            text = translations[random.integers(len(translations))][package]
            by_source.setdefault(source, (text, section))
    return dict(by_source.values())


@cache
def _packages(path: Path) -> list[tuple[str, str, str]]:
    entries = path.read_text("utf-8").strip().split("\n\n")
    fields = (dict(re.findall(r"(?m)^(Package|Source|Section): (\S+)", each)) for each in entries)
    return [(f["Package"], f.get("Source", f["Package"]), f["Section"]) for f in fields]


def _described(path: Path) -> dict[str, str]:
    """The summary and the first paragraph. Chinese and Japanese lines break within words."""
    entry = r"(?m)^Package: (\S+)\nDescription-md5: .*\nDescription-\w+: (.*)\n((?: [^.].*\n)*)"
    space = "" if path.name.endswith(("zh_CN", "ja")) else " "
    return {
        package: f"{summary}. {space.join(map(str.strip, lines.splitlines()))}"
        for package, summary, lines in re.findall(entry, path.read_text("utf-8"))
    }


SETS = {
    "sayings-es": partial(sayings, "es"),
    "sayings-ru": partial(sayings, "ru"),
    "packages-de": partial(descriptions, "de"),
    "packages-ja": partial(descriptions, "ja"),
    "packages-zh": partial(descriptions, "zh_CN"),
    "packages-mixed": partial(descriptions, "en de fr it ru"),
}


def sample(labelled: Labelled) -> tuple[premise.Dataset, np.ndarray]:
    texts = [text for text, subject in labelled.items() if text and subject not in NO_SUBJECTS]
    texts = [texts[at] for at in np.random.default_rng(0).permutation(len(texts))[:ROWS]]
    rows = premise.Dataset.from_texts(texts, np.arange(len(texts)) % 2)
    return rows, np.array([labelled[text] for text in texts])


def recover(rows: premise.Dataset, subjects: np.ndarray, seeds: int) -> Iterator[float]:
    """For the largest subjects, the F1 of the best error pattern's rows."""
    largest = [name for name, _ in Counter(subjects).most_common(SUBJECTS)]
    for place, seed in np.ndindex(len(largest), seeds):
        truth = subjects == largest[place]
        draws = np.random.default_rng([place, seed]).random(len(rows))
        patterns = _explain(rows, draws < np.take(ERROR_RATES, truth.astype(int)))
        best = next((each for each in patterns if each.direction == "error"), None)
        yield f1(best.cover(rows), truth) if best else 0.0


def false_alarms(rows: premise.Dataset) -> int:
    draws = np.random.default_rng(0).random((SHUFFLES, len(rows)))
    return sum(bool(_explain(rows, errors)) for errors in draws < 0.2)


def _explain(rows: premise.Dataset, errors: np.ndarray) -> tuple[premise.Pattern, ...]:
    return premise.explain(rows.with_errors(errors), leads=False, threads=1).patterns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS))
    arguments = parser.parse_args()
    print("| Texts | Rows | F1 without | With | Gain's standard error | Alarms without | With |")
    print("|---" + "|--:" * 6 + "|")
    for name in arguments.only:
        rows, subjects = sample(SETS[name](arguments.folder))
        scores, alarms = [], []
        for budget in "0", "1000000":
            os.environ["PREMISE_ENCODER_TOKENS"] = budget
            scores.append(np.array(list(recover(rows, subjects, arguments.seeds))))
            alarms.append(f"{false_alarms(rows)} of {SHUFFLES}")
        gains = (scores[1] - scores[0]).reshape(-1, arguments.seeds).mean(axis=1)
        figures = *np.mean(scores, axis=1), gains.std(ddof=1) / np.sqrt(len(gains))
        cells = name, f"{len(rows):,}", *(f"{each:.2f}" for each in figures), *alarms
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
