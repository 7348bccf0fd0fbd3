import re
from pathlib import Path
from textwrap import dedent

import pandas as pd

GUIDE = Path(__file__).parents[2] / "docs" / "adding-a-miner.md"
STEP = re.compile(r"^\d\. (.*?)\n\n +```\w+\n(.*?) +```", re.MULTILINE | re.DOTALL)


def test_the_guide_puts_both_miners_on_the_leaderboard(clone):
    printed = []
    for instruction, block in STEP.findall(GUIDE.read_text()):
        if saved := re.match(r"Save this as `(.*?)`", instruction):
            (clone.folder / saved[1]).write_text(dedent(block))
        else:
            printed.append(clone.run(dedent(block)))
    contract_tests, first_board, second_board = printed
    assert re.search(r"\d+ passed", contract_tests)
    assert re.search(r"^\| \d+ \| Risky words \|", first_board, re.MULTILINE)
    assert re.search(r"^\| \d+ \| guess \|", second_board, re.MULTILINE)
    assert re.search(r"^run_miner +1$", second_board, re.MULTILINE)

    results = clone.folder / "results" / "smoke" / "benchmark"
    runs = pd.read_csv(results / "runs.csv")
    assert set(runs["outcome"]) == {"done"}
    f1 = runs.groupby("miner")["f1"].mean()
    assert f1[["premise", "premise_label"]].min() > 0.8
    assert runs.loc[runs["miner"] == "risky_words", "soft_f1"].min() > 0.3
    assert {"risky_words", "guess"} < set(pd.read_csv(results / "figures" / "figure2.csv")["miner"])

    with (clone.folder / "baselines" / "risky_words.py").open("a") as miner:
        miner.write("# edited\n")
    assert clone.jobs_to_run("--configfile config/smoke.yaml config/guess.yaml") == {
        "benchmark/length/risky_words.log",
        "benchmark/figures.log",
        "benchmark/tables.log",
    }
