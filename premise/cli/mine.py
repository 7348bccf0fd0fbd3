"""Find the word patterns that tell a model's errors from its correct answers."""

from argparse import ArgumentParser, Namespace

import premise
from premise.io.atomic import check_outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file")
    parser.add_argument("--objective", default="label")
    parser.add_argument("--vectors")
    parser.add_argument("-o", "--output")


def run(arguments: Namespace) -> None:
    check_outputs([arguments.output], [arguments.file])
    result = premise.mine(
        premise.load(arguments.file),
        objective=arguments.objective,
        vectors=arguments.vectors,
        progress=True,
    )
    if arguments.output:
        result.save(arguments.output)
    print(result)
