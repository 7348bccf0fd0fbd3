import numpy as np

from premise.bench.logs import logging_to
from premise.bench.sources import load_source
from premise.io.atomic import replacing
from premise.io.vectors import read_vectors

with logging_to(snakemake.log[0]):
    source, dataset = snakemake.params.vectors, load_source(snakemake.params.source)
    matrix = read_vectors(source, dataset.vocabulary, columns=dataset.columns, progress=True)
    with replacing(snakemake.output.matrix) as scratch:
        np.save(scratch, matrix)
