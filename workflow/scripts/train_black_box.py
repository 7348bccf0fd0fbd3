from premise.io.tables import read_table
from premise.studies.logs import logging_to
from premise.studies.shortcuts.jobs import train

with logging_to(snakemake.log[0]):
    claims = read_table(snakemake.input.claims)
    train(claims, snakemake.params.settings, snakemake.params.seed).save(snakemake.output.model)
