from premise.studies.logs import logging_to
from premise.studies.rda.corpora import read_corpus
from premise.studies.rda.jobs import write_tags

with logging_to(snakemake.log[0]):
    corpus = read_corpus(snakemake.wildcards.corpus, snakemake.input.corpus, snakemake.params.rows)
    write_tags(corpus, snakemake.params.tagger, snakemake.output.tags)
