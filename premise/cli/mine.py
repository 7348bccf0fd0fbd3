"""Find the word patterns that tell a model's errors from its correct answers."""

from argparse import ArgumentParser, Namespace

import premise
from premise.cli._input import add_input_arguments, load_input
from premise.cli._search import add_search_arguments, begin_search, write_outputs


def add_arguments(parser: ArgumentParser) -> None:
    add_input_arguments(parser)
    add_search_arguments(parser, premise.mine)


def run(arguments: Namespace) -> None:
    options = begin_search(arguments)
    write_outputs(premise.mine(load_input(arguments), **options), arguments)
