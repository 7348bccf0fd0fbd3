from pathlib import Path

from premise.studies.logs import logging_to
from premise.studies.shortcuts.report import write_report
from premise.studies.shortcuts.tables import FeverRun

with logging_to(snakemake.log[0]):
    study = FeverRun.read(**dict(snakemake.input.items()))
    write_report(study, Path(snakemake.output.page).parent, **snakemake.params.names)
