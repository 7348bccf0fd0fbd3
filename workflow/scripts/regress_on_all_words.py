import pandas as pd

from premise.io.tables import write_table
from premise.studies.benchmark.jobs import ceiling
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    splits = ceiling(snakemake.params.cases, snakemake.params.seed)
    table = pd.DataFrame(splits, columns=["value", "seed", "all_words_bits"])
    write_table(table.round(4), snakemake.output.table)
