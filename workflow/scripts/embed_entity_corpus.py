from premise.studies.logs import logging_to
from premise.studies.ner.corpora import Corpus
from premise.studies.ner.vectors import embed, save_vectors

with logging_to(snakemake.log[0]):
    words = Corpus.load(snakemake.input.corpus).words()
    save_vectors(embed(words, snakemake.params.vectors, progress=True), snakemake.output.vectors)
