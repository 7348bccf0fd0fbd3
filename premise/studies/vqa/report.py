"""The study's pages."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from premise import Result
from premise.io.rows import as_objects
from premise.report import markdown
from premise.studies.vqa.mining import CONFIRMED_BELOW, HOLDS_BELOW

_SHOWN = 10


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
    return markdown.document(
        "# Visual question answering",
        markdown.bullets([f"{name}: {value}" for name, value in about.items()]),
        "## Accuracy",
        "Standard errors take the image as the unit. The commonest answer is that of each answer "
        "type in these same rows. Distinct rows leave out repeated and reworded questions.",
        _table(accuracy, accuracy=".3f", standard_error=".3f", commonest_answer=".3f"),
        "## Patterns",
        f"Mined on the distinct rows; at most {_SHOWN} of each list are shown. The p value takes "
        "the image as the unit, and is not corrected for the search.",
        *(block for name, table in patterns.items() for block in _pattern_blocks(name, table)),
        "## What repeats do",
        f"A pattern holds by image if that p is below {HOLDS_BELOW}. Each half of the images is "
        "also mined alone, and a pattern is confirmed if its p on the distinct rows of the other "
        f"half is below {CONFIRMED_BELOW}.",
        _table(runs),
        *_chance_blocks(chance),
    )


def _pattern_blocks(name: str, table: pd.DataFrame) -> list[str]:
    columns = [
        "pattern",
        "direction",
        "n_rows",
        "n_images",
        "error_rate",
        "gain_bits",
        "p_by_image",
    ]
    shown = _table(table[columns].head(_SHOWN), error_rate=".2f", gain_bits=".1f", p_by_image=".1e")
    return [f"### {markdown.escape(name)}: {len(table)} found", shown]


def _chance_blocks(chance: pd.DataFrame) -> list[str]:
    if not len(chance):
        return []
    table = chance.groupby(["objective", "rows"], sort=False)["patterns"].agg(
        draws="size", draws_with_a_pattern=lambda found: (found > 0).sum(), mean_patterns="mean"
    )
    return [
        "In random flags every pattern is false. Here the questions about one image that have one "
        "answer share a flag, as repeats would. That also ties some distinct questions together, "
        "so it is a harsh test.",
        _table(table.reset_index(), mean_patterns=".1f"),
    ]


def _table(table: pd.DataFrame, **styles: str) -> str:
    return markdown.table(
        [
            {
                name.replace("_", " "): markdown.number(cell, styles[name])
                if name in styles
                else cell
                for name, cell in row.items()
            }
            for row in table.to_dict("records")
        ]
    )
