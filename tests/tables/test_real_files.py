"""Files that others made, each read as its recipe says, against counts made without premise."""

import contextlib
import io
import json
import re
import shlex
import tarfile
import zipfile
from statistics import fmean

import pytest

import premise
from premise.cli import main
from tests.pages import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def run(command):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()) as err,
    ):
        status = main(shlex.split(command))
    return status, out.getvalue(), err.getvalue()


def flags(verdicts):
    wrong = [not each for each in verdicts]
    return len(wrong), pytest.approx(fmean(wrong))


def scores(values):
    values = list(map(float, values))
    return len(values), pytest.approx(fmean(values))


def inspect(path):
    return flags(
        s["scores"]["choice"]["value"] == "C" for s in json.loads(path.read_bytes())["samples"]
    )


def gsm8k(path):
    return flags(
        json.loads(line)["175b_verification"]["is_correct"]
        for line in path.read_text().splitlines()
    )


def mmlu_pro(path):
    with zipfile.ZipFile(path) as archive:
        rows = json.loads(archive.read(archive.namelist()[0]))
    return flags(row["pred"] == row["answer"] for row in rows)


def alpaca_eval(path):
    return scores(row["preference"] for row in json.loads(path.read_bytes()))


def mlqe(path):
    with tarfile.open(path) as archive:
        [table] = [each for each in archive if each.name.endswith(".tsv")]
        lines = archive.extractfile(table).read().decode().rstrip("\n").split("\n")
    return scores(line.split("\t")[4] for line in lines[1:])


def wnut17(path):
    get_entities = pytest.importorskip("seqeval.metrics.sequence_labeling").get_entities

    def entities(file):
        sentences = re.split(r"\n\s*\n", file.read_text().strip())
        return [get_entities([line.split()[-1] for line in s.split("\n")]) for s in sentences]

    gold = entities(path.with_name("emerging.test.annotated"))
    return flags(one == other for one, other in zip(gold, entities(path), strict=True))


RECIPES = {
    "eval_logs/inspect_arc_qwen.json": ("", inspect),
    "gsm8k/example_model_solutions.jsonl": ("--correct 175b_verification.is_correct", gsm8k),
    "mmlu_pro/llama-3.1-8b-instruct.zip": ("", mmlu_pro),
    "mmlu_pro/llama-3.1-70b-instruct.zip": ("", mmlu_pro),
    "alpaca_eval/gpt-3.5-turbo-1106.json": ("", alpaca_eval),
    "alpaca_eval/gpt-3.5-turbo-1106_concise.json": ("", alpaca_eval),
    "mlqe/ro-en-train.tar.gz": ("--text original --score mean", mlqe),
    "mlqe/en-zh-train.tar.gz": ("--text original --score mean", mlqe),
    "wnut17/uh_ritual": ("--gold-file emerging.test.annotated", wnut17),
    "wnut17/spinningbytes.txt": ("--gold-file emerging.test.annotated", wnut17),
}


class Read(Exception):
    """Stops `explain` before its search, which other tests cover."""


@pytest.mark.parametrize("name", RECIPES)
def test_one_command_reads_the_file_and_counts_rightly(mirror, monkeypatch, name):
    def stop(dataset, **_):
        raise Read(dataset)

    options, count = RECIPES[name]
    guide = (ROOT / "docs" / "explaining.md").read_text()
    assert options in guide.replace("gold.conll", "emerging.test.annotated")
    monkeypatch.chdir((mirror / name).parent)
    monkeypatch.setattr(premise, "explain", stop)
    with pytest.raises(Read) as read:
        run(f"explain {(mirror / name).name} {options}")
    [dataset] = read.value.args
    assert (len(dataset), dataset.outcomes.mean()) == count(mirror / name)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("inspect_no_samples.json", "with no samples"),
        ("inspect_arc.json", "all 5 rows are flagged as correct"),
        ("lm_eval_samples_math.jsonl", "all 10 rows"),
    ],
)
def test_a_log_with_nothing_to_explain_says_so(mirror, name, message):
    status, _, err = run(f"explain {mirror / 'eval_logs' / name} -q")
    assert (status, message in err) == (2, True), err


def test_the_few_shot_prompt_of_bbh_is_left_out(mirror):
    dataset = premise.load(
        mirror / "bbh" / "word_sorting.json", groups=["input", "target"], keep_template=True
    )
    prompts = dataset.texts[:250]
    words = [prompt.rpartition("List: ")[2].partition("\n")[0] for prompt in prompts]
    assert premise.Dataset.from_texts(prompts, [0] * 250).texts == words
