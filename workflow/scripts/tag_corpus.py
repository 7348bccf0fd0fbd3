from premise.studies.logs import logging_to
from premise.studies.rda.jobs import read_corpus, write_tags

with logging_to(snakemake.log[0]):
    corpus = read_corpus(snakemake.wildcards.corpus, snakemake.input.corpus, snakemake.params.rows)
    write_tags(corpus, snakemake.params.tagger, snakemake.output.tags)
