"""The manual's workflow commands, as dry runs since they take up to an hour, and its configs."""

import pytest
import yaml
from snakemake.utils import validate

from tests.pages import ROOT, WORKFLOW, blocks, commands


@pytest.mark.parametrize("command", commands(WORKFLOW))
def test_a_command_plans_its_jobs(clone, command):
    (clone.folder / "my.yaml").write_text("name: mine\n")
    if "snakemake" in command:
        # Planning for Slurm would need a cluster; test_slurm.py runs that profile on one.
        command = command.replace("snakemake", "snakemake --dry-run --executor dryrun")
        command = command.partition(" --report ")[0]  # a dry run leaves nothing to report on
    else:
        command += " --dry-run" if " -- " in command else " -- --dry-run"
    assert "Job stats" in clone.run(command)


@pytest.mark.parametrize("code", blocks("yaml"), ids=lambda code: " ".join(code.split())[:40])
def test_a_config_fits_the_schemas(code):
    config, schemas = {"name": "test", **yaml.safe_load(code)}, ROOT / "workflow" / "schemas"
    stages = [stage for stage in config if (schemas / f"{stage}.schema.yaml").exists()]
    assert stages
    for stage in stages:
        validate(config[stage], str(schemas / f"{stage}.schema.yaml"))
    validate(config, str(schemas / "config.schema.yaml"))
