import re
import shutil
from pathlib import Path
from textwrap import dedent

import pandas as pd
import pytest

GUIDE = Path(__file__).parents[2] / "docs" / "adding-a-miner.md"
STEP = re.compile(r"^\d\. (.*?)\n\n +```\w+\n(.*?) +```", re.MULTILINE | re.DOTALL)


def steps_under(heading):
    return STEP.findall(GUIDE.read_text().split(f"## {heading}\n")[1].split("\n## ")[0])


def follow(clone, steps):
    """What each step that is a command prints."""
    printed = []
    for instruction, block in steps:
        if saved := re.match(r"Save this as `(.*?)`", instruction):
            (clone.folder / saved[1]).write_text(dedent(block))
        else:
            printed.append(clone.run(dedent(block)))
    return printed


def mining_jobs(clone, arguments):
    jobs = clone.jobs_to_run(arguments)
    return {job for job in jobs if re.fullmatch(r"benchmark/(?!scores/)\w+/\w+\.log", job)}


def test_the_guide_adds_two_miners_a_score_and_a_task(clone):
    contract_tests, board = follow(clone, steps_under("A miner in Python"))
    assert re.search(r"\d+ passed", contract_tests)
    assert re.search(r"^\| \d+=? \| Risky words \|", board, re.MULTILINE)
    [board] = follow(clone, steps_under("A miner in any other language"))
    assert re.search(r"^\| \d+=? \| One guess \|", board, re.MULTILINE)
    assert re.search(r"^run_miner +1$", board, re.MULTILINE)

    results = clone.folder / "results" / "smoke" / "benchmark"
    runs = pd.read_csv(results / "runs.csv")
    assert set(runs["outcome"]) == {"done"}
    f1 = runs.groupby("miner")["f1"].mean()
    assert f1[["premise", "premise_label"]].min() > 0.8
    assert runs.loc[runs["miner"] == "risky_words", "soft_f1"].min() > 0.3
    assert {"risky_words", "guess"} < set(pd.read_csv(results / "figures" / "figure2.csv")["miner"])

    [board] = follow(clone, steps_under("A score and a task"))
    assert re.search(r"^run_miner +2$", board, re.MULTILINE)  # the new task, and `length` not again
    assert "| pattern length | one pair |" in board
    assert "| lift of the first pattern |" in board
    runs = pd.read_csv(results / "runs.csv").set_index(["experiment", "miner"])
    assert runs.loc[("one_pair", "greedy"), "f1"] == 1
    assert runs.loc["length", "first_lift"].min() > 1

    with (clone.folder / "baselines" / "risky_words.py").open("a") as miner:
        miner.write("# edited\n")
    edited = mining_jobs(clone, "--configfile config/smoke.yaml config/guess.yaml")
    assert edited == {"benchmark/length/risky_words.log"}


def test_a_new_miner_joins_the_snapshots_leaderboard_by_its_own_jobs_alone(clone, mirror):
    follow(clone, steps_under("A miner in Python")[:1])
    clone.environment["PREMISE_DATA_MIRROR"] = str(mirror)
    ranked = "--configfile config/paper.yaml config/ranked.yaml"
    jobs = mining_jobs(clone, ranked)
    assert {Path(job).stem for job in jobs} == {"risky_words"}
    assert len(jobs) == len(list(clone.folder.glob("results/snapshot/benchmark/scores/*")))

    (clone.folder / "one.yaml").write_text("benchmark: {experiments: [weak]}")
    assert re.search(r"^run_miner +1$", clone.run(f"snakemake {ranked} one.yaml"), re.MULTILINE)
    before, after = (
        pd.read_csv(clone.folder / "results" / name / "benchmark" / "leaderboard.csv").set_index(
            "miner"
        )["row_f1/weak"]
        for name in ("snapshot", "ranked")
    )
    assert after.notna().all()
    assert after.drop("risky_words").to_dict() == before.dropna().to_dict()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_snapshots_latex_compiles(clone):
    folder = clone.folder / "results" / "snapshot" / "benchmark"
    inputs = [rf"\input{{{path.relative_to(folder)}}}\clearpage" for path in folder.rglob("*.tex")]
    assert len(inputs) == 4
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\graphicspath{{figures/}}"
    lines = [preamble, r"\begin{document}", *inputs, r"\end{document}"]
    (folder / "paper.tex").write_text("\n".join(lines))
    log = clone.run(f"cd '{folder}' && pdflatex -halt-on-error -interaction nonstopmode paper")
    assert "Overfull" not in log
