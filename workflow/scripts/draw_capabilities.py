import pandas as pd

from premise.studies.figures import save_figure
from premise.studies.logs import logging_to
from premise.studies.rda.figures import draw_question

with logging_to(snakemake.log[0]):
    tables = {name: pd.read_csv(path) for name, path in snakemake.input.items()}
    paths = zip(snakemake.output.png, snakemake.output.pdf, strict=True)
    for question, formats in zip(snakemake.params.questions, paths, strict=True):
        save_figure(draw_question(question, tables, snakemake.params.encoder), *formats)
