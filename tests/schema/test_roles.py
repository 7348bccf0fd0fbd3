"""Kinds and roles, on tables laid out as evals are."""

import random

import pandas as pd
import pytest

import premise
from premise import InputError
from premise.tables import write_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

N = 120
WORDS = [
    "cart",
    "pond",
    "mill",
    "road",
    "kite",
    "drum",
    "barn",
    "lamp",
    "rope",
    "gate",
    "hill",
    "well",
]
RIGHT = [row % 4 != 0 for row in range(N)]


def texts(seed, length=6):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=length)) for _ in range(N)]


def drawn(values, seed=0):
    return random.Random(seed).choices(values, k=N)


def mostly(cells, others, seed=0):
    """`cells`, with a fifth of them drawn anew."""
    draw = random.Random(seed)
    return [draw.choice(others) if draw.random() < 0.2 else cell for cell in cells]


def roles(table, **options):
    schema = premise.load(table, **options).schema
    return {each.name: f"{each.role} {each.kind}" for each in schema.fields}


def role_of(name, cells, before=(), **options):
    return roles({"question": texts(0), **dict(before), "correct": RIGHT, name: cells}, **options)[
        name
    ]


CHAT = [{"role": "user", "content": "a b"}, {"role": "assistant", "content": "c"}]
COLUMNS = {
    "subject": (drawn(["law", "art", "maths"]), "input category"),
    "level": (drawn([1, 2, 3, 4, 5]), "input number"),
    "difficulty_score": (drawn([0.1, 0.5, 0.7]), "input number"),
    "topic_id": (drawn([1, 2, 3]), "input category"),
    "zip": (drawn(["007", "012", "345"]), "input category"),
    "few_shot": (drawn([0, 1]), "input category"),
    "tags": (drawn([["a"], ["a", "b"], []]), "input list"),
    "context": (texts(1), "input text"),
    "expected_output": (texts(1, 12), "input text"),
    "correct_answer": (drawn("ABCD"), "input category"),
    "system_prompt": (
        drawn(["You are a careful clerk.", "You are a hasty clerk."]),
        "input category",
    ),
    "model_output": (texts(1), "response text"),
    "modelResponse": (texts(1), "response text"),
    "answer": (texts(1), "response text"),
    "finish_reason": (["length" if not right else "stop" for right in RIGHT], "response category"),
    "latency_ms": (drawn(range(900)), "response number"),
    "completion_tokens": (drawn(range(900)), "response number"),
    "history": ([[*CHAT, *CHAT][: 2 + row % 2] for row in range(N)], "response transcript"),
    "judge_reasoning": (texts(1), "outcome text"),
    "notes": (texts(1), "outcome text"),
    "error_type": (drawn(["format", "sum"]), "outcome category"),
    "f1": (drawn([0.1, 0.5, 0.7]), "outcome number"),
    "checks": ([[right, True] for right in RIGHT], "outcome list"),
    "bucket": (
        ["fine" if r else k for r, k in zip(RIGHT, drawn("xy"), strict=True)],
        "outcome category",
    ),
    "margin": (
        [r + x for r, x in zip(RIGHT, drawn([0.1, 0.4, 0.8]), strict=True)],
        "outcome number",
    ),
    "broken_rules": ([[] if right else ["a"] for right in RIGHT], "outcome list"),
    "language": (["en" if right else "sw" for right in RIGHT], "input category"),
    "num_tokens": (drawn(range(900)), "input number"),
    "asked": ([f"{row % 28 + 1} March {1900 + row}" for row in range(N)], "ignored id"),
    "sent": (
        [f"Mar {row % 28 + 1}th at {row % 11}:{row % 49 + 10} pm" for row in range(N)],
        "ignored id",
    ),
    "weight": (["#DIV/0!", "\uff12\uff0e\uff15", *map(str, drawn(range(900))[2:])], "input number"),
    "hops": (["unsure", *map(str, drawn([1, 2, 3])[1:])], "input number"),
    "ratio": (drawn(["0.25", "0.5", "0.75", "#DIV/0!"], 3), "input number"),
    "rank": (drawn(["1", "2", "3", "expert"], 4), "input category"),
    "Due date": ([45_000 + 3 * row % 119 for row in range(N)], "ignored id"),
    "sent_at": ([1.7e9 + 5 * row % 119 / 4 for row in range(N)], "ignored id"),
    "views_per_day": ([45_000 + 3 * row % 119 for row in range(N)], "input number"),
    "uuid": ([f"u{row}" for row in range(N)], "ignored id"),
    "row": (list(range(N)), "ignored id"),
    "seed": (drawn([1, 2, 3]), "ignored number"),
    "run": (["same"] * N, "ignored category"),
    "embedding": ([[row / 7, 0.5] for row in range(N)], "ignored id"),
    "copy": (texts(0), "ignored text"),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_gets_its_kind_and_role(name):
    cells, expected = COLUMNS[name]
    assert role_of(name, cells) == expected


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_saved_table_has_the_schema_of_the_frame(tmp_path, suffix):
    table = {"question": texts(0), "correct": RIGHT} | {n: c for n, (c, _) in COLUMNS.items()}
    write_table(pd.DataFrame(table), tmp_path / f"t.{suffix}")
    assert roles(tmp_path / f"t.{suffix}") == roles(table)


def test_what_is_set_aside_is_named_and_a_flag_brings_it_back():
    table = {"question": texts(0), "bucket": COLUMNS["bucket"][0], "correct": RIGHT}
    assert "Set aside: bucket (restating the outcome)." in str(premise.load(table).schema)
    assert roles(table, category="bucket")["bucket"] == "input category"


def test_the_place_decides_where_the_name_says_nothing():
    wrong = [not right for right in RIGHT]
    table = {
        "question": texts(0),
        "hops": drawn(range(5)),
        "gpt-4o": texts(1),
        "steps": drawn(range(9)),
    }
    table |= {"correct": RIGHT, "region": drawn("ab"), "stars": drawn(range(5), 1)}
    table |= {"human": mostly(["ok" if right else "no" for right in RIGHT], ["ok"], 2)}
    table |= {"is_blank": [each and row % 8 == 0 for row, each in enumerate(wrong)]}
    schema = premise.load(table).schema
    assert schema.names("input") == ("question", "hops", "region", "stars")
    assert schema.names("response") == ("gpt-4o", "steps")


def test_a_second_model_is_never_an_input():
    gold = drawn("abc")
    table = {"text": texts(0), "old": mostly(gold, "abc", 1), "gold": gold}
    table |= {"new": mostly(gold, "abc", 2), "weak": drawn("abc", 3), "pred_2": drawn("ab", 4)}
    found = roles(table, pred="new")
    assert [name for name in found if found[name].startswith("input")] == ["text", "gold"]


def test_a_stray_word_among_numbers_is_named():
    table = {"text": texts(0), "hops": ["1", "two", *"123" * 39, "n/a"], "correct": RIGHT}
    with pytest.warns(UserWarning, match="index 1, column 'hops': 'two' .* holds this row;"):
        numbers = premise.load(table).column("hops").numbers
    assert numbers[2:5].tolist() == [1, 2, 3]


@pytest.mark.parametrize("values", [["a", "b", "c"], range(50), texts(5, 3)])
def test_of_two_columns_that_agree_where_the_model_is_right_the_later_is_its_answer(values):
    asked = drawn(values)
    given = [a if right else b for a, b, right in zip(asked, drawn(values, 1), RIGHT, strict=True)]
    right = [a == b for a, b in zip(asked, given, strict=True)]
    table = {"text": texts(0), "correct": right, "soll": asked, "ist": given}
    assert premise.load(table).schema.names("input") == ("text", "soll")


def test_a_strong_cause_beside_a_rare_flag_is_no_answer():
    cause = [not right or row % 20 == 1 for row, right in enumerate(RIGHT)]
    table = {"text": texts(0), "rare": [row == 7 for row in range(N)], "scanned": cause}
    assert premise.load(table | {"correct": RIGHT}).schema.names("input") == tuple(table)


def test_a_cause_that_shares_only_zeros_with_another_column_is_no_answer():
    is_clean = [row % 3 == 0 for row in range(N)]
    table = {"text": texts(0), "images": [2 * (row % 40 == 1) for row in range(N)]}
    table["noise"] = [0 if clean else 1 + 7 * row % N for row, clean in enumerate(is_clean)]
    table["correct"] = [clean or row % 10 == 1 for row, clean in enumerate(is_clean)]
    assert "noise" in premise.load(table).schema.names("input")


def test_another_model_keeps_its_responses():
    table = {"question": texts(0), "a_output": texts(1), "a_correct": RIGHT}
    table |= {"b_output": texts(2), "b_correct": mostly(RIGHT, [True, False])}
    found = roles(table, correct="b_correct")
    assert (found["a_output"], found["b_output"]) == ("outcome text", "response text")


def test_flags_beside_a_model_are_other_models_and_beside_a_verdict_they_are_features():
    alike = mostly(RIGHT, [True, False])
    assert roles({"text": texts(0), "x": alike, "y": RIGHT}, correct="y")["x"] == "outcome category"
    assert roles({"text": texts(0), "x": alike, "correct": RIGHT})["x"] == "input category"


def test_another_judge_of_a_condition_is_set_aside():
    verdicts = ["fine" if right else "refused" for right in RIGHT]
    table = {"prompt": texts(0), "ann": mostly(verdicts, ["fine", "refused"]), "final": verdicts}
    assert roles(table, error="final!=fine")["ann"] == "outcome category"


def test_trials_make_an_item_and_what_varies_between_them_is_a_response():
    table = {
        "task_id": [row // 4 for row in range(N)],
        "prompt": [text for text in texts(0)[:30] for _ in range(4)],
        "style": ["plain", "plain", "polite", "polite"] * 30,
        "ended_by": drawn(["user"] * 9 + ["agent", "tool"]),
        "correct": drawn([0, 1], 1),
    }
    found = roles(table)
    assert [found[name] for name in ("task_id", "style", "ended_by")] == [
        "item id",
        "input category",
        "response category",
    ]


def test_files_that_number_their_own_rows_share_no_item(tmp_path):
    for seed in (0, 1):
        table = {"question_id": range(N), "question": texts(seed), "correct": RIGHT}
        write_table(pd.DataFrame(table), tmp_path / f"{seed}.csv")
    assert premise.load(tmp_path).schema.item is None


def test_a_chat_alone_is_the_input():
    chats = [[{"role": "user", "content": text}, CHAT[1]] for text in texts(0)]
    dataset = premise.load({"messages": chats, "correct": RIGHT})
    assert dataset.texts == texts(0)


def test_a_rare_value_in_a_large_table_is_not_taken_for_a_constant():
    table = {"text": texts(0) * 50, "lang": ["en"] * 5999 + ["sw"], "correct": RIGHT * 50}
    assert roles(table)["lang"] == "input category"


def test_a_second_prompt_is_mined_or_else_named():
    table = {"context": texts(1), "question": texts(0), "correct": RIGHT}
    assert premise.load(table).schema.texts == ("question", "context")
    assert "context (not given with --text)" in str(premise.load(table, text="question").schema)


def test_a_category_does_not_hide_the_prompt():
    table = {"prompt": texts(0)[:30] * 4, "topic": drawn("ab"), "error": RIGHT}
    dataset = premise.load(table, category="topic")
    assert (dataset.schema.texts, len(set(dataset.item_ids))) == (("prompt",), 30)


def test_flags_override_the_roles():
    table = {"text": texts(0), "x": texts(1), "meta": [{"a": r % 2, "b": r % 3} for r in range(N)]}
    table |= {"k1": drawn("ab"), "k2": drawn("abc"), "name": drawn("xy", 1), "correct": RIGHT}
    dataset = premise.load(table, response="x", ignore=["meta", "k*"], id="name")
    assert (dataset.schema.names("input"), dataset.schema.names("response")) == (("text",), ("x",))
    assert dataset.schema.id == "name"
    with pytest.raises(InputError, match="has no column 'y'"):
        premise.load(table, ignore="y")


@pytest.mark.parametrize(
    ("name", "lower"),
    [
        ("wer", True),
        ("evalLoss", True),
        ("toxicity_score", True),
        ("rouge1", False),
        ("score", False),
        ("violence_score", True),
        ("recip_rank", False),
        ("gpt4_judge_score", False),
        ("run7.score", False),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_usual_name_gives_the_direction(name, lower):
    table = {"text": texts(0), name: drawn([0.1, 0.5, 0.7])}
    assert premise.load(table, score=name).lower_is_better == lower
    assert premise.load(table, score=name, lower_is_better=not lower).lower_is_better != lower


@pytest.mark.parametrize(
    "name", ["x", "non_toxicity", "loss_of_accuracy", "verbosity_score", "latency_score"]
)
def test_an_unknown_direction_is_asked_for(name):
    table = {"text": texts(0), name: drawn([1, 2])}
    with pytest.raises(InputError, match="--higher-is-better or --lower-is-better"):
        premise.load(table, score=name)
    assert not premise.load(table, score=name, lower_is_better=False).lower_is_better
