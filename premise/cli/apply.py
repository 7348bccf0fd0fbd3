"""See how saved patterns fare on new data or a newer model: fixed, unchanged or worse."""

from argparse import ArgumentParser, Namespace

from premise.analysis.apply import apply_patterns
from premise.cli._input import add_input_arguments, input_files, open_input
from premise.io.atomic import check_outputs
from premise.io.formats import output_format
from premise.report.outcomes import format_outcomes
from premise.result import Result


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "FILE is read as the mined file was. Name only the columns that differ."
    parser.add_argument("result", metavar="RESULT", help="from `premise mine -o`")
    add_input_arguments(parser, lowercase=False)
    parser.add_argument(
        "-o", "--output", metavar="TABLE", help="write the verdicts: .csv, .tsv, .jsonl or .parquet"
    )


def run(arguments: Namespace) -> None:
    from premise.io.as_mined import mined_columns
    from premise.io.reading import read_dataset
    from premise.io.tables import write_table
    from premise.report.frame import outcome_frame

    check_outputs([arguments.output], [arguments.result, *input_files(arguments)])
    if arguments.output:
        output_format(arguments.output)
    result = Result.load(arguments.result)
    mined = mined_columns(result)
    table, columns = open_input(arguments, mined)
    dataset = read_dataset(table, columns, result.tokenizer, mined)
    outcomes = apply_patterns(result, dataset)
    if arguments.output:
        write_table(outcome_frame(outcomes), arguments.output)
    print(format_outcomes(result, dataset, outcomes))
