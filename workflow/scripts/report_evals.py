from pathlib import Path

from premise.studies.evals.report import write_report
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    write_report(dict(snakemake.input.items()), Path(snakemake.output.summary).parent)
