"""Self-contained HTML pages from the templates beside this file."""

from functools import cache
from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from premise._version import __version__
from premise.report import wording


def render_page(template: str, **context: Any) -> str:
    """Fill a template that extends base.html. Every value is escaped."""
    return _environment().get_template(template).render(**context)


def notebook_frame(page: str, height: int = 720) -> str:
    """The page in a frame, so that its style and script leave the notebook alone."""
    return (
        f'<iframe srcdoc="{escape(page)}" sandbox="allow-scripts" title="premise report" '
        f'style="width:100%;height:{height}px;border:0"></iframe>'
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("premise.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters.update(
        percent=wording.percent,
        bits=wording.bits,
        p_value=wording.p_value,
        counted=wording.count,
        printable=wording.printable,
        numeric_columns=wording.numeric_columns,
        sentence=lambda text: text[:1].upper() + text[1:],
        thousands="{:,.0f}".format,
    )
    return environment
