"""Find the word patterns that tell a model's errors from its correct answers."""

import sys
import webbrowser
from argparse import SUPPRESS, ArgumentParser, Namespace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import premise
from premise.cli._input import add_input_arguments, input_files, load_input
from premise.io.atomic import check_outputs

_SLOW_TO_READ = 10_000_000  # bytes
_SEARCH_OPTIONS: dict[str, dict[str, Any]] = {
    "objective": {
        "choices": ("label", "paper"),
        "help": "what patterns must explain: the flags (label, the default), or the text of "
        "each class as in the PREMISE paper",
    },
    "covariates": {
        "metavar": "COL",
        "action": "append",
        "help": "a column, or 'length', whose effect patterns must go beyond; repeat for several",
    },
    "holdout": {
        "metavar": "SHARE",
        "type": float,
        "help": "keep this share of the rows back, to confirm the patterns on (try 0.3)",
    },
    "vectors": {
        "metavar": "SOURCE",
        "help": "word vectors, for clauses such as (color | colour): a FastText, word2vec or "
        "GloVe file, or a Hugging Face encoder",
    },
    "max_neighbors": {"metavar": "N", "type": int, "help": "neighbours tried in a clause (5)"},
    "min_overlap": {
        "metavar": "SHARE",
        "type": float,
        "help": "the share of rows that two parts must have in common to be joined, "
        "for the objective paper (0.05)",
    },
    "alpha": {"metavar": "P", "type": float, "help": "each pattern's p must be below this (0.01)"},
    "seed": {"metavar": "N", "type": int, "help": "for the held-out split (0)"},
    "threads": {"metavar": "N", "type": int, "help": "default: every core"},
}


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    search = parser.add_argument_group("the search")
    for name, option in _SEARCH_OPTIONS.items():
        flag = "--covariate" if name == "covariates" else f"--{name.replace('_', '-')}"
        search.add_argument(flag, dest=name, default=SUPPRESS, **option)  # the library's defaults
    output = parser.add_argument_group("what to write")
    output.add_argument("-o", "--output", metavar="JSON", help="the result, for apply and select")
    output.add_argument("--html", metavar="HTML", help="a self-contained report with examples")
    output.add_argument("--markdown", metavar="FILE", help="the report for a pull request")
    output.add_argument(
        "--open",
        action="store_true",
        help="show the report in a browser; without --html it goes to a temporary folder",
    )
    output.add_argument("-q", "--quiet", action="store_true", help="show no progress")


def run(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in _SEARCH_OPTIONS if name in arguments}
    inputs = [*input_files(arguments), *filter(None, [options.get("vectors")])]
    check_outputs([arguments.output, arguments.html, arguments.markdown], inputs)
    file = Path(arguments.file)
    if not arguments.quiet and file.is_file() and file.stat().st_size > _SLOW_TO_READ:
        print(f"reading {file}", file=sys.stderr)
    result = premise.mine(load_input(arguments), progress=not arguments.quiet, **options)
    # Files come before the table, which a closed pipe may cut short.
    if arguments.output:
        result.save(arguments.output)
    if arguments.markdown:
        result.to_markdown(arguments.markdown)
    if arguments.html or arguments.open:
        report = Path(arguments.html or Path(mkdtemp(prefix="premise-"), "report.html"))
        result.to_html(report)
        if arguments.open and not webbrowser.open(report.resolve().as_uri()):
            print(f"premise: found no browser; the report is {report}", file=sys.stderr)
    print(result)
