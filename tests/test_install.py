"""The README's first lines, in a new environment outside the repository."""

import venv

from tests import pages
from tests.pages import ROOT, commands


def test_a_plain_install_mines_and_the_extra_that_it_names_is_enough(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    pins = (ROOT / "constraints.txt").as_uri()
    run = pages.readers_shell(tmp_path, tmp_path / "env" / "bin", PIP_CONSTRAINT=pins)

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
