from premise.studies.logs import logging_to
from premise.studies.models import fetch_models
from premise.studies.vqa import read_questions

with logging_to(snakemake.log[0]):
    fetch_models(snakemake.params.models)
    if snakemake.params.questions:  # perhaps a data set on the hub
        read_questions(**snakemake.params.questions)
