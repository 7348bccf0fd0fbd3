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
    explain = "premise explain examples/reviews.csv --html report.html"
    assert "`not`" in run(explain)
    assert (tmp_path / "report.html").exists()
    explain = "premise explain examples/reviews.csv --lowercase"
    assert "not" in (from_the_wheel := run(explain)).split()
    assert "the extra 'workflow'" in run("premise reproduce --config quick", status=2)
    assert "the extra 'models'" in run(f"{explain} --vectors some/encoder", status=2)

    # A repository of its own, so that changes not yet committed are tested too.
    git = f"git --git-dir={tmp_path}/premise.git --work-tree=. -c user.name=a -c user.email=a@b.c"
    run(f"git init --bare {tmp_path}/premise.git && {git} add --all && {git} commit -m all", ROOT)
    run("pip uninstall --yes premise-miner")
    run(f"pip install 'premise-miner[workflow] @ git+file://localhost{tmp_path}/premise.git'")
    assert run(explain) == from_the_wheel
    run("premise reproduce --config smoke")
    assert (tmp_path / "results" / "smoke" / "report.html").exists()
