from pathlib import Path

from premise.bench.logs import logging_to
from premise.shortcuts.study.report import write_report
from premise.shortcuts.study.tables import Study

with logging_to(snakemake.log[0]):
    study = Study.read(**dict(snakemake.input.items()))
    write_report(study, Path(snakemake.output.page).parent, **snakemake.params.names)
