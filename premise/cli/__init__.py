"""The `premise` command. Each public module here is one subcommand.

A module's docstring is its help, and it defines `add_arguments(parser)` and `run(arguments)`.
It imports heavy packages inside `run`, so that the other commands start quickly.
"""

import argparse
import importlib
import io
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence

import premise


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a token may lie outside the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_note
            arguments.run(arguments)
        sys.stdout.flush()
    except premise.InputError as error:
        print(f"premise: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `premise mine FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _show_note(message: Warning | str, *origin: object, **stream: object) -> None:
    print(f"premise: note: {message}", file=sys.stderr)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="premise", description=premise.__doc__)
    parser.add_argument("--version", action="version", version=premise.__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            command = importlib.import_module(f"{__name__}.{module.name}")
            # Without abbreviations, a new flag cannot break a script that shortened an old one.
            subparser = commands.add_parser(
                module.name, help=command.__doc__, description=command.__doc__, allow_abbrev=False
            )
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser
