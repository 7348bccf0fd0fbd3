"""The README's first lines, in a new environment outside the repository."""

import os
import shutil
import subprocess
import venv

from tests import pages
from tests.pages import ROOT, commands


def test_a_plain_install_mines_and_the_extra_that_it_names_is_enough(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {
        "PATH": os.pathsep.join([str(tmp_path / "env" / "bin"), *os.get_exec_path()]),
        "PYTHONPATH": "",
        "BROWSER": "true",
        "PIP_CONSTRAINT": (ROOT / "constraints.txt").as_uri(),
    }

    def run(command, folder=tmp_path, status=0):
        done = subprocess.run(
            command, shell=True, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr[-3000:]
        return done.stdout + done.stderr

    [install] = commands(pages.INSTALL)
    run(install, ROOT)
    assert not {"torch", "snakemake", "gensim"} & set(run("pip list").split())
    mine = pages.commands_in(pages.blocks("sh")[0])[1]
    assert "not" in run(mine).split()
    assert (tmp_path / "report.html").exists()
    assert "the extra 'workflow'" in run("premise reproduce --config quick", status=2)
    assert "the extra 'models'" in run(f"{mine} --vectors some/encoder", status=2)

    run("pip install '.[workflow]'", ROOT)
    run("premise reproduce --config smoke")
    assert (tmp_path / "results" / "smoke" / "report.html").exists()
