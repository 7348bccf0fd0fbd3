import json

import pandas as pd
import pytest

import premise
from premise import rda
from premise.cli import main


@pytest.fixture
def run(world, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    table = pd.DataFrame({"text": world.texts, "label": world.labels, "hint": world.hints})[:70]
    table["steps"] = [json.dumps(["Is it so?", hint]) for hint in table["hint"]]
    table["score"] = [f"{row},5" for row in range(70)]
    table["she"] = "he and she saw w1 w2 w3"
    table.to_csv("data.csv", index=False, sep=";")
    (tmp_path / "words.txt").write_bytes(b"\xef\xbb\xbfgood\r\n\r\n Bad \r\n")
    (tmp_path / "rewrites.py").write_text("def shout(text):\n    return text + ' !'\n")
    dataset = premise.Dataset.from_texts(world.texts, world.labels)
    premise.Result.from_clauses(dataset, [[["good"]]], miner="test").save("result.json")

    def run(arguments):
        seeds = [] if "--seeds" in arguments else ["--seeds", "2"]
        status = main(["rda", "data.csv", *seeds, *arguments.split()])
        return status, *capsys.readouterr()

    return run


def stored_bits(path):
    return [code["bits"] for code in json.loads(path.read_text())["codes"]]


@pytest.mark.parametrize(
    ("arguments", "make"),
    [
        ("order", lambda world: rda.word_order()),
        ("column --column hint", lambda world: rda.added_column(world.hints[:70])),
        (
            "column --column steps",
            lambda world: rda.added_column(f"Is it so? {hint}" for hint in world.hints[:70]),
        ),
        ("words --words words.txt", lambda world: rda.word_list(["good", "bad"])),
        (
            "patterns --patterns result.json --hide mask",
            lambda world: rda.saved_patterns("result.json", delete=False),
        ),
        ("function --function rewrites:shout", lambda world: rda.own_function("{} !".format)),
    ],
)
def test_the_command_agrees_with_the_library(run, world, tmp_path, arguments, make):
    status, out, _ = run(f"--capability {arguments} -o out.json")
    expected = rda.compare(world.texts[:70], world.labels[:70], make(world), seeds=2)
    assert status == 0
    assert stored_bits(tmp_path / "out.json") == [
        code.bits for codes in expected.codes.values() for code in codes
    ]
    assert f"{expected.saving.bits:.1f}" in out


def test_a_gendered_list_is_hidden_in_a_pair(run):
    status, out, _ = run("--text text --text she --capability female")
    assert status == 0
    assert "without the female-gendered list" in out


def test_without_a_capability_it_gives_the_length(run, world, tmp_path):
    from sklearn.linear_model import Ridge

    run("--label score --regression --estimator sklearn.linear_model:Ridge -o out.json")
    scores = [row + 0.5 for row in range(70)]
    expected = rda.codelength(world.texts[:70], scores, learner=Ridge(), regression=True)
    assert stored_bits(tmp_path / "out.json")[0] == expected.bits


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--capability column", "--capability column needs --column"),
        ("--capability order --tag NOUN", "--tag needs --capability pos"),
        ("--capability column --column label", "both the label and an input"),
        ("--capability pos --tag nouns", "choose from ADJ"),
        ("--capability function --function absent:f", "my_code:thing"),
        ("--capability patterns --patterns words.txt", "words.txt, line 1"),
        ("--label hint --regression", "data.csv, line 2, column 'hint'"),
        ("--label score", "data.csv, column 'score'"),
        ("--text sentence", "no column 'sentence'"),
        ("--epochs 2", "need --encoder"),
        ("--encoder any --max-length 0", "above zero"),
        ("--estimator sklearn.pipeline:Pipeline", "build it in ./my_code.py"),
        ("--capability order --seeds 1", "two seeds or more"),
        ("-o data.csv", "an input of this command"),
    ],
)
def test_bad_input_ends_with_one_message(run, arguments, message):
    status, out, err = run(arguments)
    assert (status, out) == (2, "")
    assert message in err
