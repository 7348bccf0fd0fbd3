"""What the PREMISE paper (Hedderich, Fischer, Klakow and Vreeken) reports, beside our results."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product

import pandas as pd

from premise.bench.scores import unordered
from premise.core.pattern import Clauses, format_clauses
from premise.report.markdown import bullets, document, escape, number, table
from premise.result import Result
from premise.studies.benchmark.plan import Legend
from premise.studies.benchmark.tables import case_label, caveats

_METHODS = {
    **dict.fromkeys(["premise", "pypremise"], "PREMISE"),
    **dict.fromkeys(["spumante", "spumante_original"], "SPuManTE"),
    **dict.fromkeys(["grab", "grab_original"], "GRAB"),
    "tree": "Tree",
    "subgroup": "Subgroup",
}
# Patterns, their mean length and, where the paper gives it, how many lean to errors.
_TABLE_2 = {
    ("visual7w", "PREMISE"): (55, 3.38, 29),
    ("visual7w", "Tree"): (4309, 3.55, None),
    ("visual7w", "Subgroup"): (100, 2.32, None),
    ("visual7w", "SPuManTE"): (575, 2.92, None),
    ("visual7w", "GRAB"): (1, 1.0, None),
    ("lxmert", "PREMISE"): (75, 2.69, 41),
    ("lxmert", "Tree"): (3371, 2.71, None),
    ("lxmert", "Subgroup"): (100, 2.52, None),
    ("lxmert", "SPuManTE"): (951, 3.90, None),
    ("lxmert", "GRAB"): (1, 1.0, None),
}
# Each pattern, a space between its clauses, with the example that the paper prints.
TABLE_3 = {
    "visual7w": {
        "UNK": "how are the UNK covered",
        "how many": "how many elephants are there",
        "what color|colors|colour": "what color is the bench",
        "on top of": "what is on the top of the cake",
        "left to": "what can be seen to the left",
        "on wall hanging": "what is hanging on the wall",
        "how does look": "how does the woman look",
        "what does say|like|think|know|want": "what does the sign say",
    },
    "lxmert": {
        "How many": "How many kites are flying?",
        "hanging from": "What is hanging from a hook?",
        "kind|sort of": "What kind of birds are these?",
        "would|could|might|can you": "How would you describe the decor?",
        "name of": "What is the name of this restaurant?",
        "number": "What is the pitchers number?",
        "letter|letters": "What letter appears on the box?",
        "How much cost|costs": "How much does the fruit cost?",
    },
}
# The authors' whole lists: their patterns, and the bits that they save under the paper's score.
_LISTS = {
    "visual7w": (55, 36_652),
    "visual7w_answers": (136, 61_118),
    "lxmert": (75, 43_857),
    "ner": (190, 25_590),
}
VERDICTS = ("exact", "inside a longer one", "other clause words", "not found")


def table_2(runs: pd.DataFrame) -> pd.DataFrame:
    sizes = ["patterns", "mean_length", "error_patterns"]
    ours = _whole(runs)[["dataset", "miner", "outcome", "rows", "tokens", *sizes, "seconds"]]
    published = [
        _TABLE_2.get((dataset, _METHODS.get(miner, "")), (None,) * 3)
        for dataset, miner in zip(ours["dataset"], ours["miner"], strict=True)
    ]
    return ours.join(pd.DataFrame(published, ours.index, sizes, float).add_prefix("published_"))


def table_3(runs: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for run in _whole(runs).itertuples():
        for text, example in TABLE_3.get(run.dataset, {}).items():
            wanted = parse(text)
            verdict, match = run.outcome, Clauses()
            if run.outcome == "done":
                found = [each["clauses"] for each in run.found if each["direction"] == "error"]
                verdict, match = look_for(wanted, [tuple(map(tuple, each)) for each in found])
            published = format_clauses(wanted)
            rows.append(
                (run.dataset, published, example, run.miner, verdict, format_clauses(match))
            )
    return pd.DataFrame(
        rows, columns=["dataset", "published", "example", "miner", "verdict", "found"]
    )


def parse(text: str) -> Clauses:
    return tuple(tuple(clause.split("|")) for clause in text.split())


def look_for(wanted: Clauses, found: Sequence[Clauses]) -> tuple[str, Clauses]:
    """The best of VERDICTS that any found pattern earns, and the shortest that earns it."""

    def each_clause(relation: Callable[[set[str], set[str]], object], pattern: Clauses) -> bool:
        matches = [
            [index for index, other in enumerate(pattern) if relation(set(clause), set(other))]
            for clause in wanted
        ]
        return any(len(set(choice)) == len(wanted) for choice in product(*matches))

    tests: list[Callable[[Clauses], bool]] = [
        lambda pattern: unordered(pattern) == unordered(wanted),
        partial(each_clause, set.issubset),
        partial(each_clause, set.intersection),
    ]
    for verdict, earns in zip(VERDICTS, tests, strict=False):
        if earning := list(filter(earns, found)):
            return verdict, min(earning, key=len)
    return VERDICTS[-1], ()


def found_patterns(runs: pd.DataFrame) -> pd.DataFrame:
    """Every miner's patterns on every whole data set."""
    rows = [
        (run.dataset, run.miner, format_clauses(each["clauses"]), *list(each.values())[1:])
        for run in _whole(runs).query("outcome == 'done'").itertuples()
        for each in run.found
    ]
    columns = ["dataset", "miner", "pattern", "direction", "n_errors", "n_correct"]
    return pd.DataFrame(rows, columns=columns)


def lists_table(results: Mapping[tuple[str, str], Result]) -> pd.DataFrame:
    """From the results of the stage `patterns`, by data set and run."""
    rows = []
    for (dataset, run), result in results.items():
        to_errors = sum(pattern.direction == "error" for pattern in result.patterns)
        published = _LISTS[dataset] if run == "paper" and dataset in _LISTS else (None, None)
        rows.append((dataset, run, len(result.patterns), to_errors, result.saved_bits, *published))
    ours = ["dataset", "run", "patterns", "error_patterns", "saved_bits"]
    return pd.DataFrame(rows, columns=[*ours, "published_patterns", "published_saved_bits"])


def lists_page(frame: pd.DataFrame, labels: Mapping[str, str], vectors: str) -> str:
    rows = [
        {
            "Data set": labels[run.dataset],
            "Objective": "label, with covariates" if run.run == "covariates" else run.run,
            "Patterns": run.patterns,
            "To errors": run.error_patterns,
            "Bits saved": number(run.saved_bits, ",.0f"),
            "Patterns (authors' list)": number(run.published_patterns, ",.0f"),
            "Bits saved (authors' list)": number(run.published_saved_bits, ",.0f"),
        }
        for run in frame.itertuples()
    ]
    note = "The paper objective saves bits on the text, the label objective on the flags alone."
    return document("# Patterns", _vectors_note(vectors), note, table(rows))


def table_2_page(frame: pd.DataFrame, runs: pd.DataFrame, legend: Legend, vectors: str) -> str:
    blocks = ["# Table 2: how many patterns, and how long", _vectors_note(vectors)]
    for case in legend["cases"]["whole"]:
        own = frame[frame["dataset"] == case["value"]]
        rows = [
            {
                "Miner": legend["miners"][run.miner],
                "Patterns": number(run.patterns, ",.0f") if run.outcome == "done" else run.outcome,
                "Patterns (paper)": number(run.published_patterns, ",.0f"),
                "To errors": number(run.error_patterns, ",.0f"),
                "To errors (paper)": number(run.published_error_patterns, ",.0f"),
                "Mean length": number(run.mean_length, ".2f"),
                "Mean length (paper)": number(run.published_mean_length, ".2f"),
                "Seconds": number(run.seconds, ",.2f"),
            }
            for run in own.itertuples()
        ]
        shape = f"{number(own['rows'].max(), ',.0f')} rows, {number(own['tokens'].max(), ',.0f')}"
        blocks += [f"## {escape(case_label(case))}", f"{shape} tokens.", table(rows)]
    return document(*blocks, bullets(caveats(runs, legend, ["whole"])))


def table_3_page(frame: pd.DataFrame, legend: Legend, vectors: str) -> str:
    blocks = [
        "# Table 3: the published patterns",
        "Patterns and examples are those that the paper prints. Only patterns that lean to errors "
        'count. "Inside a longer one" has all the words and more; "other clause words" meets '
        "every clause, but lacks some of a clause's alternatives.",
        _vectors_note(vectors),
    ]
    for case in legend["cases"]["whole"]:
        own = frame[frame["dataset"] == case["value"]]
        if own.empty:
            continue
        details = []
        for (published, example), group in own.groupby(["published", "example"], sort=False):
            details.append(
                {"Published": published, "Example": example}
                | {
                    legend["miners"][run.miner]: _verdict_cell(run.verdict, run.found)
                    for run in group[group["miner"].isin(["premise", "premise_label"])].itertuples()
                }
            )
        counts = [
            {"Miner": legend["miners"][miner]}
            | {
                verdict: (verdicts == verdict).sum() if verdicts.iloc[0] in VERDICTS else "-"
                for verdict in VERDICTS
            }
            | {"Run": "done" if verdicts.iloc[0] in VERDICTS else verdicts.iloc[0]}
            for miner, verdicts in own.groupby("miner", sort=False)["verdict"]
        ]
        blocks += [f"## {escape(case_label(case))}", table(details), table(counts)]
    return document(*blocks)


def _verdict_cell(verdict: str, found: str) -> str:
    return f"{verdict}: {found}" if found and verdict != "exact" else verdict


def _vectors_note(vectors: str) -> str:
    ours = f"Word vectors: {escape(vectors)}." if vectors else "No word vectors, so no clauses."
    return f"{ours} The paper used FastText's cc.en.300."


def _whole(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["experiment"] == "whole"].rename(columns={"value": "dataset"})
