import os
from pathlib import Path

os.environ["NUMBA_NUM_THREADS"] = str(snakemake.threads)  # Snakemake sets only OpenMP's and BLAS's

from premise.studies.benchmark.jobs import run_job
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    run_job(
        snakemake.params.job | {"threads": snakemake.threads},
        Path(snakemake.output.runs),
        vectors={Path(path).stem: path for path in snakemake.input.vectors},
        inputs=list(snakemake.input),
    )
