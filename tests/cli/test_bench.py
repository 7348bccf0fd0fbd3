import shlex
import sys

import pytest

from premise import Result
from premise.cli import main

ROWS = "question,wrong\n" + "How many,1\nHow old,0\nso many,0\nwhat else,0\n" * 30
COLUMNS = ["--text", "question", "--error", "wrong"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text(ROWS)
    return tmp_path


def bench(miner, *flags):
    return main(["bench", miner, "rows.csv", *COLUMNS, *flags])


def test_runs_a_built_in_miner_from_any_folder(capsys):
    assert bench("tree", "--lowercase", "--option", "max_depth=3", "-o", "result.json") == 0
    result = Result.load("result.json")
    assert (result.miner, result.settings["max_depth"]) == ("tree", 3)
    assert result.match(["HOW MANY?", "how old"]).tolist() == [[True], [False]]
    printed = capsys.readouterr()
    assert "how & many" in printed.out
    assert "Decision tree" in printed.err


def test_runs_a_file_with_options_vectors_and_seed(folder):
    (folder / "vectors.txt").write_text("old 1 0\nmany 0 1\nunused 1 1\n")
    (folder / "own.py").write_text(
        "def mine(task):\n"
        "    assert (task.seed, task.threads, task.options) == (4, 2, {'a': 0.5, 'b': 'x=y'})\n"
        "    return [[sorted(task.vectors)]]\n"
    )
    flags = "--option a=0.5 --option b=x=y --seed 4 --threads 2 --vectors vectors.txt -o r.json"
    assert bench("own.py", *flags.split()) == 0
    assert Result.load("r.json").patterns[0].clauses == (("many", "old"),)


def test_a_command_gives_what_the_same_miner_gives_in_process():
    command = f"{shlex.quote(sys.executable)} -m premise bench grab {{input}} -o {{output}}"
    assert bench("nested", "--command", command, "-o", "outer.json") == 0
    assert bench("grab", "-o", "inner.json") == 0
    outer, inner = Result.load("outer.json"), Result.load("inner.json")
    assert outer.miner == "nested"
    assert outer.patterns == inner.patterns != ()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tre"], "no miner 'tre'; choose one of classy, grab,"),
        (["absent.py"], "no miner's file at absent.py"),
        (["subgroup", "--option", "topk=3"], "no option 'topk'; it takes top_k, depth"),
        (["subgroup", "--option", "top_k=many"], "top_k of the miner subgroup is 'many'"),
        (["tree", "--option", "max_depth=deep"], "max_depth"),
        (["grab_original"], "cannot run: it needs a value for 'command'"),
        (["tree", "-o", "rows.csv"], "an input of this command"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(folder, capsys, arguments, message):
    assert bench(*arguments) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert (folder / "rows.csv").read_text() == ROWS


@pytest.mark.parametrize("flags", [["--option", "top_k"], ["--seed", "-1"], ["--threads", "0"]])
def test_malformed_flags(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        bench("tree", *flags)
    assert flags[0] in capsys.readouterr().err.splitlines()[-1]
