from premise.io.tables import read_table
from premise.shortcuts import mine
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    claims = read_table(snakemake.input.claims)
    rules = mine(claims["claim"], claims["label"], progress=True, **snakemake.params.options)
    rules.save(snakemake.output.rules)
