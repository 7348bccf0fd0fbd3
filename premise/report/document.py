"""A page of sections, which is drawn as Markdown or as HTML."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from premise.report import markdown
from premise.report.page import render_page


@dataclass(frozen=True)
class Section:
    title: str
    note: str = ""
    rows: Sequence[Mapping[str, str]] = ()
    """The first row's keys are the headings."""
    figure: Path | None = None
    """A PNG file beside the page."""

    @property
    def image(self) -> str:
        return b64encode(self.figure.read_bytes()).decode() if self.figure else ""


@dataclass(frozen=True)
class Document:
    title: str
    preface: str
    sections: Sequence[Section]

    def to_markdown(self) -> str:
        blocks = [f"# {self.title}", markdown.escape(self.preface)]
        for section in self.sections:
            title, figure = markdown.escape(section.title), section.figure
            body = f"![{title}]({figure.name})" if figure else markdown.table(section.rows)
            blocks += [f"## {title}", markdown.escape(section.note), body]
        return markdown.document(*blocks)

    def to_html(self) -> str:
        return render_page("document.html", document=self)


def rows_of(frame: pd.DataFrame, **styles: str | Callable[[float], str]) -> list[dict[str, str]]:
    """The frame's cells as text. `styles` say how the fractions in a column are written."""

    def cell(column: str, value: object) -> str:
        if pd.isna(value):
            return "-"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            style = styles.get(column, ".0%")
            return style(value) if callable(style) else format(value, style)
        return f"{value:,}" if isinstance(value, int) else str(value) or "(nothing)"

    records = frame.to_dict("records")
    return [{name.replace("_", " "): cell(name, row[name]) for name in row} for row in records]
