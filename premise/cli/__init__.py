"""The `premise` command. Each public module here is one subcommand.

A module's docstring is its help, and it defines `add_arguments(parser)` and `run(arguments)`,
which may return an exit status.
It imports heavy packages inside `run`, so that the other commands start quickly.
"""

import argparse
import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from types import ModuleType
from typing import Any, NoReturn, TextIO

import premise
from premise.cli._parser import Parser
from premise.progress import Progress, showing_steps


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a token may lie outside the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stderr(_Output(sys.stderr)), redirect_stdout(_Output(sys.stdout)) as output:
        try:
            if argv is None:  # the process is ours
                _defer_collecting()
                _defer_numpy_tools()
            status = _run(argv)
        except KeyboardInterrupt:
            status = 130
        finally:  # --help leaves by SystemExit
            output.flush()
        # A closed pipe, as in `premise mine FILE | head`, is the reader's choice.
        if output.failure and not isinstance(output.failure, BrokenPipeError):
            _say(f"cannot write to standard output: {output.failure.strerror}")
            return 2
    return status


def _defer_collecting() -> None:
    """Imports and numba leave little garbage, and looking for it takes a third of a short run."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def _defer_numpy_tools() -> None:
    """SciPy copies all of numpy's names, which would load two large modules that it never uses."""
    import numpy as np

    def look_up(module: str, name: str) -> Any:
        return getattr(importlib.import_module(module), name)

    for tool in "f2py", "testing":
        stand_in = ModuleType(f"numpy.{tool}")
        vars(stand_in)["__getattr__"] = partial(look_up, stand_in.__name__)
        vars(np).setdefault(tool, stand_in)


def _run(argv: Sequence[str] | None) -> int:
    words = sys.argv[1:] if argv is None else argv
    arguments = _build_parser(*words[:1]).parse_args(words)
    try:
        with warnings.catch_warnings(), showing_steps(not getattr(arguments, "quiet", False)):
            warnings.showwarning = _show_note
            return arguments.run(arguments) or 0
    except premise.InputError as error:
        _say(str(error))
    except OSError as error:
        if error.filename is None:
            raise
        _say(f"cannot use {error.filename}: {error.strerror}")
    return 2


class _Output:
    """A stream whose failure does not stop the work, so that the files are still written."""

    def __init__(self, stream: TextIO | None) -> None:
        self.stream = stream or io.StringIO()
        self.failure: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(self.stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self.stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            self.failure = self.failure or error
            with suppress(OSError):  # Python flushes the stream once more as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        super().error(_printable(message))


def _show_note(message: Warning | str, *origin: object, **stream: object) -> None:
    with Progress.external_write_mode(sys.stderr):  # a line of progress makes way for it
        _say(f"note: {message}")


def _say(message: str) -> None:
    print(f"premise: {_printable(message)}", file=sys.stderr)


def _printable(message: str) -> str:
    """Messages quote users' files, whose control codes would steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in message)


def _build_parser(wanted: str = "") -> argparse.ArgumentParser:
    """With only the wanted command if there is such a one, since each has its imports."""
    parser = _Parser(prog="premise", description=premise.__doc__)
    parser.add_argument("--version", action="version", version=premise.__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    for name in [wanted] if wanted in names else names:
        command = importlib.import_module(f"{__name__}.{name}")
        # Without abbreviations, a new flag cannot break a script that shortened an old one.
        subparser = commands.add_parser(
            name, help=command.__doc__, description=command.__doc__, allow_abbrev=False
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
