"""A user's program, written against release 0.1.0. Never edit it to make a test pass.

It uses every public name, argument and command flag, and writes to the current folder.
"""

import contextlib
import io
import json
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import premise
from premise import rda, shortcuts
from premise.bench import Skip, Task
from tests.released.cases import ROWS, STORED, VECTORS, column

TEXTS, TAGS, LABELS, PREDICTIONS = map(column, ["text", "tags", "label", "prediction"])
ERRORS = [label != predicted for label, predicted in zip(LABELS, PREDICTIONS, strict=True)]
HERE = "tests.released.program"
ENCODER = "google/bert_uncased_L-2_H-128_A-2"


def command(line):
    """Run `premise LINE`, which must succeed, and give what it printed."""
    with (
        patch.object(sys, "argv", ["premise", *shlex.split(line)]),
        contextlib.redirect_stdout(io.StringIO()) as printed,
    ):
        try:
            runpy.run_module("premise", run_name="__main__")
        except SystemExit as ending:
            assert not ending.code, line
    return printed.getvalue()


def write_files():
    table = pd.read_csv(ROWS).assign(wrong=ERRORS, right=np.logical_not(ERRORS))
    table.to_csv("all.csv", index=False)
    table[:100].to_csv("few.csv", index=False)
    table.to_csv("all.txt", sep="\t", index=False, encoding="utf-16")
    lines = (" ".join(map(str, [word, *vector])) for word, vector in VECTORS.items())
    Path("words.vec").write_text("\n".join(lines) + "\n")
    return table


def model(inputs):
    return ["0" if " not " in str(given) else "1" for given in inputs]


def shout(text):
    return text.upper()


def loading():
    table = write_files()
    for flags in (
        {"error": "wrong"},
        {"correct": "right"},
        {"gold": "label", "pred": "prediction"},
    ):
        data = premise.load(source=table, text="text", **flags)
        assert data.errors.tolist() == ERRORS
    data = premise.load(
        "all.txt", tokens="tags", category=["topic"], gold="label", pred="prediction", exact=True,
        format="tsv", encoding="utf-16",
    )  # fmt: skip
    assert {"NOUN", "topic=park"} <= set(data.vocabulary)
    data = premise.load(
        ROWS, text="text", group="author", groups=["person", "model"], lowercase=True
    )
    assert data.n_errors == column("author").count("person")
    assert (data.tokenizer.lowercase, data.columns.group) == (True, "author")
    assert (data.metadata["topic"][0], data.cells["text"][0]) == (table["topic"][0], TEXTS[0])

    data = premise.Dataset.from_texts(texts=["A b b", ["c"]], errors=[1, 0], lowercase=True)
    fields = "vocabulary", "matrix", "errors", "texts", "lengths", "tokenizer", "metadata"
    data = premise.Dataset(**{name: getattr(data, name) for name in (*fields, "columns", "cells")})
    assert (len(data), data.vocabulary, data.lengths.tolist()) == (2, ("a", "b", "c"), [3, 1])
    assert data.take(rows=np.array([1, 0])).cover(clauses=[["a"]]).tolist() == [False, True]
    try:
        premise.load("absent.csv")
    except premise.InputError as error:
        assert isinstance(error, ValueError)
    else:
        raise AssertionError("a missing file was read")


def mining():
    result = premise.mine(
        texts=TEXTS, errors=ERRORS, objective="label", vectors=VECTORS, alpha=0.02, max_neighbors=3,
        threads=1, lowercase=True, covariates={"topic": column("topic")}, holdout=0.2, seed=1,
        progress=True,
    )  # fmt: skip
    best = result.patterns[0]
    assert best.held_out.confirmed and best.held_out.n_errors > best.held_out.n_correct
    assert best.held_out.p_value < 0.05 and best.gain_bits > 0
    assert len(best.clause_bits) == len(best.clauses)
    result = premise.mine(TEXTS, ERRORS, objective="paper", min_overlap=0.1)
    assert (result.n_rows, result.n_errors, result.groups) == (800, sum(ERRORS), None)
    assert (result.miner, result.settings["min_overlap"]) == ("premise", 0.1)
    assert result.base_rate == np.mean(ERRORS) and result.saved_bits > 0
    assert result.version == premise.__version__


def results():
    data = premise.Dataset.from_texts(TEXTS, ERRORS)
    result = premise.Result.from_clauses(dataset=data, found=[[["how"], ["many"]]], miner="mine")
    (found,) = result.patterns
    fields = "clauses", "direction", "n_errors", "n_correct", "lift", "p_value", "excess_errors"
    pattern = premise.Pattern(
        **{name: getattr(found, name) for name in fields},
        gain_bits=None, clause_bits=None, held_out=None,
    )  # fmt: skip
    assert (str(pattern), pattern.direction) == ("how & many", "error")
    assert pattern.interval[0] < pattern.error_rate == pattern.n_errors / pattern.n_rows
    result = premise.Result.of(data, patterns=[pattern], miner="mine", settings={}, saved_bits=1.0)
    fields = "patterns", "n_rows", "n_errors", "miner", "settings", "saved_bits", "tokenizer"
    copy = premise.Result(
        **{name: getattr(result, name) for name in (*fields, "columns", "version", "dataset")}
    )
    copy.save(path="result.json")
    result = premise.Result.load(path="result.json", dataset=data)
    assert result == copy and "how & many" in str(result)
    assert result.to_html(path="report.html") == Path("report.html").read_text("utf-8")
    assert result.to_frame()["pattern"].tolist() == ["how & many"]
    assert result.match(texts=["many, how?", "how"]).tolist() == [[True], [False]]
    assert all("how many" in TEXTS[row] for row in result.select(pool=TEXTS, budget=5, seed=1))
    assert result.apply(data=TEXTS, errors=ERRORS)["verdict"].tolist() == ["unchanged"]
    stored = premise.Result.load(STORED / "groups.json")
    assert stored.groups == ("model", "person")


def mining_commands():
    write_files()
    command(
        "mine all.csv --text text --category topic --gold label --pred prediction --exact "
        "--lowercase --objective label --covariate length --holdout 0.2 --vectors words.vec "
        "--max-neighbors 3 --alpha 0.02 --seed 1 --threads 1 -o a.json --html a.html --open -q"
    )
    assert "how" in Path("a.html").read_text("utf-8")
    command("mine all.csv --text text --error wrong --objective paper --min-overlap 0.1 --quiet")
    command("mine all.csv --text text --group author --groups model person --output b.json")
    odd_file = "all.txt --format tsv --encoding utf-16"
    command(f"mine {odd_file} --tokens text --correct right -o c.json")

    assert "unchanged" in command("apply a.json all.csv --text text --category topic -o a.csv")
    command(f"apply c.json {odd_file} --tokens text --error wrong --output c.csv")
    command("apply c.json all.csv --correct right")
    command("apply c.json all.csv --gold label --pred prediction --exact")
    command("apply b.json all.csv --group author --groups model person")
    command("select a.json all.csv --text text --category topic --budget 7 --seed 1 -o a.jsonl")
    command(f"select c.json {odd_file} --tokens text --budget 7 --output picked.csv")
    assert len(pd.read_csv("picked.csv")) == 7
    assert command("--version").strip() == premise.__version__


def own_miner():
    write_files()
    task = Task(premise.Dataset.from_texts(["a"], [1]), vectors=None, seed=1, threads=1, options={})
    assert len(task.dataset) == 1 and issubclass(Skip, Exception)
    Path("word.py").write_text(
        '"""One word."""\n'
        'OPTIONS = {"word": ...}\n'
        "def mine(task):\n"
        "    assert (task.seed, task.threads) == (1, 1) and 'hue' in task.vectors\n"
        "    return [[[task.options['word']]]]\n"
    )
    word = "--option word=hue --vectors words.vec --seed 1 --threads 1"
    command(f"bench word.py all.csv --text text --category topic --error wrong {word} -o a.json")
    assert premise.Result.load("a.json").patterns[0].clauses == (("hue",),)
    command(f"bench word.py all.csv --tokens text --gold label --pred prediction --exact {word}")
    command(f"bench word.py all.csv --text text --group author --groups model person {word}")
    shutil.copy("a.json", "found.json")
    command(
        "bench copy all.txt --format tsv --encoding utf-16 --text text --correct right --lowercase "
        "--command 'sh -c \"cp found.json $1\" {input} {output}' --output b.json"
    )


def shortcut_rules():
    rules = shortcuts.mine(
        texts=TEXTS, labels=LABELS, max_length=2, min_support={"yes": 0.1, "no": 0.1}, tags=TAGS,
        lowercase=True, progress=True,
    )  # fmt: skip
    asking = {"pairs": TEXTS, "model_labels": {"0": "no", "1": "yes"}, "progress": True}
    shortcuts.measure(rules, TEXTS, predictions=PREDICTIONS, tags=TAGS)
    rules = shortcuts.measure(rules=rules, texts=TEXTS, model=model, tags=TAGS, **asking)
    rule = next(rule for rule in rules.rules if rule.sequence == ("not",))
    assert (rule.label, rule.significant, rule.model_confidence) == ("no", True, 1)
    fields = "sequence label count support confidence p_value p_corrected counts neutral cover_id"
    fields += " tag_positions tags model_count model_confidence"
    assert shortcuts.Rule(**{name: getattr(rule, name) for name in fields.split()}) == rule
    fields = (
        "version label_counts min_support max_length lowercase tagger model_counts rules neutral"
    )
    shortcuts.RuleSet(**{name: getattr(rules, name) for name in fields.split()}).save(path="r.json")
    assert len(shortcuts.RuleSet.load(path="r.json").to_frame()) == len(rules.to_frame())
    assert rules.shown(generalised=True) and rules.tag_breakdown()

    swap = shortcuts.Replacement(old="not near", new="far from", expect="keep", source="table")
    assert not swap.automatic and swap.variants() == [("not near", "far from")]
    swaps = [swap, *shortcuts.THESIS_REPLACEMENTS]
    found = shortcuts.rewrite(
        TEXTS, replacements=swaps, model=model, lowercase=True, **asking | {"pairs": LABELS}
    )
    reliance = shortcuts.Reliance(outcomes=found.outcomes)
    assert reliance.outcomes[0].caught and reliance.outcomes[0].flip_rate == 1
    assert (len(reliance.to_frame()), len(reliance.rewritten())) == (
        11,
        rule.counts["no"] + rule.counts["yes"],
    )
    rules.to_html(path="r.html", texts=TEXTS, reliance=reliance)

    write_files()
    Path("wordnet").mkdir()
    for kind in ("adj", "adv", "noun", "verb"):
        for name in (f"index.{kind}", f"data.{kind}", f"{kind}.exc"):
            Path("wordnet", name).write_text("\n")
    suggested = shortcuts.suggest_replacements(rules=rules, per_label=5, wordnet="wordnet")
    assert suggested and all(each.automatic for each in suggested)
    command(
        "shortcuts all.txt --format tsv --encoding utf-16 --text text --label topic --lowercase "
        "--drop-label park --max-length 2 --min-support 0.1 --top 3 -o a.json --html a.html"
    )
    command("shortcuts all.csv --pred prediction --test few.csv --min-support 0.1 --output b.json")
    command(
        f"shortcuts all.csv --callable {HERE}:model --pair answer --tag-column tags "
        "--model-label 0=no --model-label 1=yes --min-support 0.1 --auto-rewrites "
        "--replace thesis --wordnet wordnet --rewritten rewritten.csv"
    )
    assert len(pd.read_csv("rewritten.csv"))


class Indifferent:
    """An `rda.Learner` that holds all classes to be equally likely."""

    def scores(self, rows, labels, new_rows, *, n_classes, seed):
        return np.zeros((1, len(new_rows), n_classes or 1))


def description_lengths():
    texts, labels = TEXTS[:100], LABELS[:100]
    code = rda.codelength(texts=texts, labels=labels, seed=1, regression=False, progress=True)
    copy = rda.Code(row_bits=code.row_bits, order=code.order, ends=code.ends)
    assert np.isclose(copy.bits, 100 * code.bits_per_label) and len(code.curve)
    learner: rda.Learner = Indifferent()
    for capability in (
        rda.word_order(),
        rda.gendered_words(gender="male", delete=True),
        rda.word_list(words=["not"], delete=False),
        rda.own_function(function=shout, control=shout),
        rda.part_of_speech(tag="ADP", tags=TAGS[:100], delete=True, progress=False),
        rda.saved_patterns(source=STORED / "label.json", delete=False),
        rda.saved_patterns(STORED / "rules.json"),
    ):
        hiding = [f"he {text}" for text in texts] if "male" in str(capability) else texts
        rda.compare(hiding, labels, capability, seeds=2, learner=learner)
    found = rda.compare(
        texts=texts, labels=labels, capability=rda.added_column(values=labels, name="the label"),
        seeds=[0, 1, 2], regression=False, progress=True,
    )  # fmt: skip
    found = rda.Comparison(
        capability=found.capability, adds=found.adds, seeds=found.seeds, codes=found.codes
    )
    fields = "bits", "standard_error", "row_standard_error", "interval"
    assert rda.Saving(**{name: getattr(found.saving, name) for name in fields}).bits > 0
    assert found.verdict == "helps" and found.raw_saving.bits > 0
    assert len(found.differences(against="control")) == 3
    found.save(path="comparison.json")


def rda_commands():
    write_files()
    shutil.copy(STORED / "label.json", "found.json")
    Path("words.txt").write_text("not\n")
    command("rda all.txt --format tsv --encoding utf-16 --label difficulty --regression --seeds 1")
    for options in (
        "column --column answer --text text -o a.json",
        "words --words words.txt --hide mask --output b.json",
        "patterns --patterns found.json",
        f"function --function {HERE}:shout --control {HERE}:shout",
    ):
        command(f"rda few.csv --seeds 2 --capability {options}")
    assert json.loads(Path("a.json").read_text())["codes"]


def other_libraries():
    import transformers

    write_files()
    command("rda few.csv --seeds 1 --estimator sklearn.naive_bayes:BernoulliNB")
    command("rda few.csv --seeds 2 --capability pos --tag NOUN --tagger en_core_web_sm")
    command(
        f"rda few.csv --seeds 1 --encoder {ENCODER} --learning-rate 1e-4 --epochs 1 --max-length 8"
    )
    learner = rda.EncoderLearner(
        model=ENCODER, learning_rates=[1e-4], epochs=1, batch_size=2, max_length=8
    )
    rows = [(["a"],), (["b"],)]
    scores = learner.scores(rows=rows, labels=np.arange(2), new_rows=rows, n_classes=2, seed=0)
    assert scores.shape == (1, 2, 2)
    names = {"id2label": {0: "no", 1: "yes"}}
    transformers.AutoModelForSequenceClassification.from_pretrained(
        ENCODER, **names
    ).save_pretrained("bert")
    transformers.AutoTokenizer.from_pretrained(ENCODER).save_pretrained("bert")
    command("shortcuts few.csv --model bert --tagger --min-support 0.2")


def visual_questions():
    import transformers
    from PIL import Image

    from premise.studies import vqa

    def written(name, value):
        Path(name).write_text(json.dumps(value))
        return name

    asked = {"question_id": 1, "qa_id": 1, "image_id": 7, "question": "Who?", "answer": "Ann"}
    answered = vqa.read_vqa_v2(
        predictions=written("p.json", [asked]),
        questions=written("q.json", {"questions": [asked]}),
        annotations=written("a.json", {"annotations": [asked | {"answers": ["Ann"] * 10}]}),
    )
    assert vqa.flag_errors(answered=answered, exact=True)["error"].tolist() == [False]
    answered = vqa.read_visual7w(
        predictions=written("p.json", [{"qa_id": 1, "candidates": [{"answer": "Bob"}]}]),
        questions=written("q.json", {"images": [{"image_id": 7, "qa_pairs": [asked]}]}),
    )
    assert vqa.flag_errors(answered)["error"].tolist() == [True]

    Image.new("RGB", (32, 32)).save("7.png")
    questions = vqa.read_questions(
        source=written("dev.json", [asked | {"file": "7.png"}]), images=".", split=None,
        columns={"image": "file"}, rephrased={"answer": ["Bob"]},
    )  # fmt: skip
    tiny = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BlipConfig(
        text_config=tiny | {"encoder_hidden_size": 32}, vision_config=tiny | {"image_size": 32}
    )
    transformers.BlipForQuestionAnswering(config).save_pretrained("blip")
    transformers.AutoProcessor.from_pretrained(
        "Salesforce/blip-vqa-base", size={"height": 32, "width": 32}
    ).save_pretrained("blip")
    answered = vqa.answer_questions(
        questions=questions, model="blip", checkpoints="kept", max_images=1, progress=True
    )
    assert len(answered["prediction"]) == 1


def workflow():
    Path("mine.yaml").write_text("name: mine\n")
    command("reproduce --config smoke mine.yaml --out study -- --dry-run")
    assert Path("study").is_dir()


QUICK = [
    loading,
    mining,
    results,
    mining_commands,
    own_miner,
    shortcut_rules,
    description_lengths,
    rda_commands,
]
SLOW = [other_libraries, visual_questions, workflow]
