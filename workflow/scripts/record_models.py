from pathlib import Path

import pandas as pd

from premise.io.tables import write_table
from premise.studies.logs import loaded_models, logging_to

with logging_to(snakemake.log[0]):
    models = loaded_models(Path(snakemake.log[0]).parent)
    write_table(pd.DataFrame(models, columns=["model", "revision", "step"]), snakemake.output.table)
