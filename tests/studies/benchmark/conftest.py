from pathlib import Path

import pytest
from snakemake.utils import validate

from premise.studies.benchmark.corpora import find_sources
from premise.studies.benchmark.jobs import run_job
from premise.studies.benchmark.plan import Plan
from premise.studies.benchmark.records import read_records

SCHEMAS = Path(__file__).parents[3] / "workflow" / "schemas"


@pytest.fixture(scope="session")
def plan_of():
    """The plan for a config's `benchmark`, read as the workflow reads it."""

    def make(benchmark, datasets=None):
        config = {"name": "test", "datasets": datasets or {}, "benchmark": benchmark}
        validate(config, str(SCHEMAS / "config.schema.yaml"))
        validate(benchmark, str(SCHEMAS / "benchmark.schema.yaml"))
        return Plan(config, find_sources(Path("data"), config["datasets"]))

    return make


@pytest.fixture
def records_of(tmp_path):
    def run(job, **options):
        output = tmp_path / f"{job['experiment']}-{job['miner']}.json.xz"
        run_job(job, output, **options)
        return read_records(output)

    return run
