"""The study's pages."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from premise import Result
from premise.core.kinds import IdColumn
from premise.report.document import Document, Image, Section
from premise.report.markdown import to_markdown
from premise.report.study import (
    OBJECTIVES,
    PREMISE_AUTHORS,
    PREMISE_PAPER,
    numbers,
    opening,
    quoted,
    table_of,
    words,
)
from premise.stats.counts import Z_95
from premise.studies.bars import Bar, save_bars
from premise.studies.vqa.jobs import CONFIRMED_BELOW, HOLDS_BELOW

_SHOWN, _DRAWN = 10, 6
_TOKENS = {"question": "the question", "with_answer": "question and answer"}
_RUNS = {
    "label": "label objective",
    "paper": "paper objective",
    "covariates": "label objective, given the answer type",
}
_ROWS = words("questions", "Distinct ones leave out those that repeat or reword another.")


def with_answers_shown(result: Result, rows: pd.DataFrame) -> Result:
    """For the HTML report, whose examples then have the right answer and the model's."""
    assert result.dataset
    names = [name for name in ("answer", "prediction") if not result.dataset.has(name)]
    shown = (IdColumn(name=name, source=rows[name].tolist(), role="outcome") for name in names)
    rule = replace(result.schema.outcome, gold="answer", pred="prediction")
    schema = replace(result.schema, outcome=rule)
    dataset = replace(result.dataset.with_columns(*shown), schema=schema)
    return replace(result, dataset=dataset)


def summary_page(
    about: Mapping[str, str],
    accuracy: pd.DataFrame,
    patterns: Mapping[str, pd.DataFrame],
    runs: pd.DataFrame,
    chance: pd.DataFrame,
    figure: Image,
) -> str:
    document = Document(
        "Visual question answering",
        opening(
            "Which kinds of question about an image does the model get wrong?",
            _answer(accuracy.iloc[0], _worst(patterns)),
            ["a case study of ", PREMISE_PAPER, f"{PREMISE_AUTHORS}."],
            _setting(about),
            figure,
        ),
        [
            _accuracy(accuracy),
            Section(
                "Patterns",
                [_patterns(name, table) for name, table in patterns.items()],
                f"Mined on the distinct questions. At most {_SHOWN} of each list are shown.",
            ),
            _repeats(runs),
            *([_chance(chance)] if len(chance) else []),
        ],
        OBJECTIVES,
    )
    return to_markdown(document)


def _setting(about: Mapping[str, str]) -> str:
    return " ".join(f"{name}: {value}." for name, value in about.items())


def _worst(patterns: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    table = patterns.get("with_answer/label", list(patterns.values())[-1])
    return table[table["direction"] == "error"]


def _answer(overall: pd.Series, worst: pd.DataFrame) -> str:
    answer = (
        f"The model answers {overall['accuracy']:.1%} of the questions rightly, where a guess from "
        f"the question alone gets {overall['question_alone']:.1%}."
    )
    named = [f'"{each.pattern}" ({each.error_rate:.0%} wrong)' for each in worst[:3].itertuples()]
    if not named:
        return f"{answer} No pattern of words marks its errors."
    return f"{answer} Its errors gather under {', '.join(named)}."


def save_worst(
    about: Mapping[str, str],
    accuracy: pd.DataFrame,
    patterns: Mapping[str, pd.DataFrame],
    path: Path,
) -> Image:
    """The figure that the summary opens with."""
    # The distinct questions come last, and have no rows of their own where none repeats.
    overall = accuracy.query("answer_type == 'all'").iloc[-1]
    rate, margin = 1 - overall["accuracy"], Z_95 * overall["standard_error"]
    bars = [
        Bar(f"{r.pattern} ({r.n_rows:,})", r.estimate, (r.interval_low, r.interval_high), True)
        for r in _worst(patterns)[:_DRAWN].itertuples()
    ]
    usual = f"all distinct questions ({overall['questions']:,})"
    panels = {
        "The first patterns": [*bars, Bar(usual, rate, (rate - margin, rate + margin), False)]
    }
    return save_bars(panels, "error rate to expect on new questions", _setting(about), path)


def _accuracy(accuracy: pd.DataFrame) -> Section:
    table = table_of(
        accuracy,
        rows=_ROWS,
        answer_type=words("answer type"),
        questions=numbers("number"),
        images=numbers("images"),
        accuracy=numbers("accuracy", ".3f"),
        standard_error=numbers("standard error", ".3f", "With the image as the unit."),
        commonest_answer=numbers(
            "commonest answer",
            ".3f",
            "The accuracy of always giving the commonest answer of each type in these questions.",
        ),
        question_alone=numbers(
            "question alone",
            ".3f",
            "The accuracy of giving the answer that the same question most often has on other "
            "images. A new question gets the commonest answer of its type.",
        ),
    )
    return Section("Accuracy", [table])


def _patterns(name: str, found: pd.DataFrame) -> Section:
    tokens, run = name.split("/")
    table = table_of(
        found.head(_SHOWN),
        pattern=quoted("pattern", "Words that a question holds together, in any order."),
        direction=words("errors", names={"error": "more", "correct": "fewer"}),
        n_rows=numbers("questions"),
        n_images=numbers("images"),
        error_rate=numbers("error rate", ".0%"),
        gain_bits=numbers("gain in bits", ".1f", "What the pattern saves under its objective."),
        p_by_image=numbers(
            "p by image", ".1e", "With the image as the unit, and not corrected for the search."
        ),
    )
    return Section(f"In {_TOKENS[tokens]}, by the {_RUNS[run]}: {len(found)} found", [table])


def _repeats(runs: pd.DataFrame) -> Section:
    table = table_of(
        runs,
        tokens=words("words of", names=_TOKENS),
        run=words("search", names=_RUNS),
        rows=_ROWS,
        n_rows=numbers("number"),
        patterns=numbers("patterns"),
        saved_bits=numbers("bits saved", ",.1f"),
        hold_by_image=numbers(
            "hold by image", meaning=f"Patterns whose p by image is below {HOLDS_BELOW}."
        ),
        found_on_halves=numbers(
            "found on halves", meaning="Patterns found when each half of the images is mined alone."
        ),
        confirmed_on_other_half=numbers(
            "confirmed",
            meaning=f"Those with p < {CONFIRMED_BELOW} on the other half's distinct questions.",
        ),
    )
    return Section("What repeated questions do", [table])


def _chance(chance: pd.DataFrame) -> Section:
    alarms = chance.groupby(["objective", "rows"], sort=False)["patterns"].agg(
        draws="size", alarms=lambda found: (found > 0).sum(), patterns="mean"
    )
    table = table_of(
        alarms.reset_index(),
        objective=words("search", names=_RUNS),
        rows=_ROWS,
        draws=numbers("draws"),
        alarms=numbers("draws with a pattern"),
        patterns=numbers("mean patterns", ".1f"),
    )
    note = (
        "In random flags every pattern is false. Here the questions about one image that have one "
        "answer share a flag, as repeats would. That also ties some distinct questions together, "
        "so it is a harsh test."
    )
    return Section("Random flags", [table], note)
