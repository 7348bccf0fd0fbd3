import json
import os

os.environ.pop("HF_HUB_OFFLINE", None)  # an earlier fetch has set it, and imports read it

from premise.studies.logs import logging_to
from premise.studies.models import fetch_models
from premise.studies.vqa import read_questions
from premise.tables.atomic import write_text

wanted = snakemake.params.wanted
with logging_to(snakemake.log[0]):
    fetch_models(wanted["models"], wanted["multilingual"])
    if wanted["questions"]:  # perhaps a data set on the hub
        read_questions(**wanted["questions"])
    write_text(snakemake.output[0], json.dumps(wanted))
