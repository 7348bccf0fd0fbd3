import pandas as pd

from premise.bench.jobs import ceiling
from premise.bench.logs import logging_to
from premise.io.tables import write_table

with logging_to(snakemake.log[0]):
    splits = ceiling(snakemake.params.cases, snakemake.params.seed)
    table = pd.DataFrame(splits, columns=["value", "seed", "all_words_bits"])
    write_table(table.round(4), snakemake.output.table)
