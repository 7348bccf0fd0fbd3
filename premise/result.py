"""`Result`: what users do with findings. Each method only calls the module that does the work."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from premise.core.dataset import Dataset
from premise.core.findings import Findings
from premise.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


class Result(Findings):
    """Patterns, best first, with all it takes to match new text the same way."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write JSON that holds the patterns and settings, but none of the rows."""
        from premise.io.results import write_result

        write_result(self, path)

    @staticmethod
    def load(path: str | PathLike[str], dataset: Dataset | None = None) -> "Result":
        """Read a saved result. Give the mined `dataset` to have examples in its report.

        A file that holds only each pattern's clauses needs `dataset`, and is counted on it.
        """
        import premise.conditions  # noqa: F401  (defines the kinds that a file may name)
        from premise.io.results import read_result

        return read_result(Result, path, dataset)

    def to_frame(self) -> "pd.DataFrame":
        """One row a pattern, best first."""
        from premise.report.frame import pattern_frame

        return pattern_frame(self)

    def __str__(self) -> str:
        from premise.report.terminal import to_text
        from premise.report.view import result_document

        return to_text(result_document(self))

    def to_markdown(self, path: str | PathLike[str] | None = None) -> str:
        """The report for a pull request, which quotes no row. Written to `path`, if any."""
        from premise.io.atomic import write_text
        from premise.report.markdown import MOST_ENTRIES, to_markdown
        from premise.report.view import result_document

        text = to_markdown(result_document(self), MOST_ENTRIES)
        if path is not None:
            write_text(path, text)
        return text

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """A self-contained report, with examples from the mined rows. Written to `path`, if any."""
        from premise.io.atomic import write_text
        from premise.report.page import to_html
        from premise.report.view import result_document

        page = to_html(result_document(self))
        if path is not None:
            write_text(path, page)
        return page

    def _repr_html_(self) -> str:
        from premise.report.page import notebook_frame
        from premise.report.view import result_document

        return notebook_frame(result_document(self))

    def match(self, texts: Any) -> NDArray[np.bool_]:
        """Rows x patterns: true where the pattern holds.

        `texts` is a list of texts, a Dataset, or a table with the mined columns.
        """
        from premise.io.as_mined import rows_as_mined

        rows = rows_as_mined(self, texts)
        matches = np.zeros((len(rows), len(self.patterns)), bool)
        for column, pattern in enumerate(self.patterns):
            matches[:, column] = pattern.cover(rows)
        return matches

    def predict(self, texts: Any) -> NDArray[np.float64]:
        """Each row's chance of an error or its expected score; in a comparison, the change in it.

        `texts` is as for `match`. Covariates play no part.
        """
        if self.scale is None:
            raise InputError(
                "this result has no weights to predict with; mine again with the objective 'label'"
            )
        weights = np.array([pattern.weight for pattern in self.patterns], float)
        return self.scale.expected(self.scale.intercept + self.match(texts) @ weights)

    def select(self, pool: Any, budget: int, seed: int = 0) -> NDArray[np.int64]:
        """Positions of up to `budget` rows of `pool` to label or train on; `pool` as for `match`.

        The error patterns take turns, best first, so any first part of the list is spread too.
        No text comes twice. Where too few rows match, there are fewer, and a warning says so.
        """
        from premise.analysis.select import select_rows
        from premise.io.as_mined import rows_as_mined

        picks = select_rows(self.patterns, rows_as_mined(self, pool), budget, seed)
        return np.array(list(picks), np.int64)

    def apply(self, data: Any, errors: Iterable[Any] | None = None) -> "pd.DataFrame":
        """How each pattern fares on new rows or with a newer model: its counts and a verdict.

        Give texts and `errors`, a Dataset, or a table with the columns that were mined.
        """
        from premise.analysis.apply import apply_patterns
        from premise.io.as_mined import dataset_as_mined
        from premise.report.frame import outcome_frame

        return outcome_frame(apply_patterns(self, dataset_as_mined(self, data, errors)))
