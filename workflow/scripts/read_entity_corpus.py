from pathlib import Path

from premise.studies.logs import logging_to
from premise.studies.ner.corpora import read_conll2003, read_target

with logging_to(snakemake.log[0]):
    params = snakemake.params
    if params.target:
        corpus = read_target(params.target, **params.options)
    else:
        corpus = read_conll2003(str(Path(snakemake.input[0]).parent), **params.options)
    corpus.save(snakemake.output.corpus)
