"""The study's pages."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from premise import Result
from premise.io.rows import as_objects
from premise.report.document import Document, Section, rows_of
from premise.studies.vqa.jobs import CONFIRMED_BELOW, HOLDS_BELOW

_SHOWN = 10
_COLUMNS = ["pattern", "direction", "n_rows", "n_images", "error_rate", "gain_bits", "p_by_image"]
_rows = partial(
    rows_of,
    **dict.fromkeys(["accuracy", "standard_error", "commonest_answer"], ".3f"),
    **dict.fromkeys(["gain_bits", "saved_bits", "mean_patterns"], ".1f"),
    p_by_image=".1e",
)


def with_answers_shown(result: Result, rows: pd.DataFrame) -> Result:
    """For the HTML report, whose examples then have the right answer and the model's."""
    assert result.dataset and result.columns
    shown = {name: as_objects(rows[name].tolist()) for name in ("answer", "prediction")}
    dataset = replace(
        result.dataset,
        columns=replace(result.columns, gold="answer", pred="prediction"),
        cells={**shown, **result.dataset.cells},
    )
    return replace(result, dataset=dataset)


def summary_page(
    about: Mapping[str, str],
    accuracy: pd.DataFrame,
    patterns: Mapping[str, pd.DataFrame],
    runs: pd.DataFrame,
    chance: pd.DataFrame,
) -> str:
    sections = [
        Section(
            "Accuracy",
            "Standard errors take the image as the unit. The commonest answer is that of each "
            "answer type in these same rows. Distinct rows leave out repeated and reworded "
            "questions.",
            _rows(accuracy),
        ),
        Section(
            "Patterns",
            f"Mined on the distinct rows; at most {_SHOWN} of each list are shown. The p value "
            "takes the image as the unit, and is not corrected for the search.",
        ),
        *(
            Section(f"{run}: {len(table)} found", rows=_rows(table[_COLUMNS].head(_SHOWN)))
            for run, table in patterns.items()
        ),
        Section(
            "What repeats do",
            f"A pattern holds by image if that p is below {HOLDS_BELOW}. Each half of the images "
            "is also mined alone, and a pattern is confirmed if its p on the distinct rows of the "
            f"other half is below {CONFIRMED_BELOW}.",
            _rows(runs),
        ),
    ]
    if len(chance):
        alarms = chance.groupby(["objective", "rows"], sort=False)["patterns"].agg(
            draws="size", draws_with_a_pattern=lambda found: (found > 0).sum(), mean_patterns="mean"
        )
        note = (
            "In random flags every pattern is false. Here the questions about one image that have "
            "one answer share a flag, as repeats would. That also ties some distinct questions "
            "together, so it is a harsh test."
        )
        sections.append(Section("Random flags", note, _rows(alarms.reset_index())))
    preface = " ".join(f"{name}: {value}." for name, value in about.items())
    return Document("Visual question answering", preface, sections).to_markdown()
