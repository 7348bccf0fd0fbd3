import shutil

from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    for original, copy in zip(snakemake.input, snakemake.output, strict=True):
        shutil.copyfile(original, copy)
