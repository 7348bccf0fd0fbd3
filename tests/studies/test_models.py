import re
import subprocess
import sys

import pytest

from premise.studies.logs import loaded_models
from premise.studies.models import models_of

CONFIG = {
    "vectors": "a/vectors",
    "benchmark": {"experiments": ["length"], "whole": {"vectors": True}},
    "ner": {"vectors": "b/vectors", "transformers": [{"name": "bert", "model": "b/bert"}]},
    "rda": {"tagger": "en", "encoder": {"model": "c/tiny"}},
    "vqa": {"model": "d/blip", "visual7w": {}},
}


@pytest.mark.parametrize(
    ("stages", "names"),
    [
        (["benchmark"], set()),
        (["ner", "rda"], {"b/vectors", "b/bert", "en", "c/tiny"}),
        (["vqa"], {"a/vectors"}),
    ],
)
def test_only_the_models_of_the_stages_that_run_are_listed(stages, names):
    assert set(models_of(CONFIG | {"stages": stages})) == names


@pytest.mark.slow
def test_a_jobs_log_gives_the_revision_that_it_loaded(tmp_path):
    name, log = "google/bert_uncased_L-2_H-128_A-2", tmp_path / "rda" / "job.log"
    log.parent.mkdir()
    job = f"""
from premise.models.hub import download
from premise.studies.logs import logging_to
with logging_to({str(log)!r}):
    download({name!r})
"""
    subprocess.run([sys.executable, "-c", job], check=True)
    [record] = loaded_models(tmp_path)
    assert (record["model"], record["step"]) == (name, "rda")
    assert re.fullmatch("[0-9a-f]{40}", record["revision"])
    assert re.search(r"took \d+ s and \d+ MB\n$", log.read_text())
