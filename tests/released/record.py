"""Write stored/. Only the released code may do so, or the tests would compare today with today:

git worktree add /tmp/release f352ca8
PYTHONPATH=/tmp/release:. python tests/released/record.py
"""

import csv
import random

from tests.released import cases
from tests.released.surface import surface

NOUNS = "cat dog bus tree sign shirt plate kite train boat lamp road bird door cup hat".split()  # noqa: SIM905
# Each kind of question: its weight, its words with their tags, and the chance of an error.
KINDS = [
    (8, "Is/AUX it/PRON near/ADP", 0.06),
    (2, "What/PRON is/AUX near/ADP", 0.06),
    (3, "What/PRON covers/VERB", 0.06),
    (3, "Who/PRON knows/VERB how/ADV to/PART draw/VERB", 0.06),
    (3, "Are/AUX many/ADJ under/ADP", 0.06),
    (3, "Say/VERB if/SCONJ they/PRON are/AUX near/ADP", 0.06),
    (3, "Say/VERB how/ADV many/ADJ are/AUX near/ADP", 0.7),
    (3, "Is/AUX it/PRON not/PART near/ADP", 0.6),
    (1, "What/PRON color/NOUN is/AUX", 0.5),
    (1, "What/PRON colour/NOUN is/AUX", 0.5),
    (1, "What/PRON hue/NOUN is/AUX", 0.5),
]


def make_row(draw):
    ((_, opening, chance),) = draw.choices(KINDS, [kind[0] for kind in KINDS])
    nouns = " or/CCONJ ".join(f"{noun}/NOUN" for noun in draw.sample(NOUNS, draw.randint(2, 3)))
    words, tags = zip(
        *(word.split("/") for word in f"{opening} the/DET {nouns}".split()), strict=True
    )
    topic, difficulty = draw.choice(["street", "home", "park"]), draw.randint(1, 9)
    is_yes = draw.random() < (0.1 if "not" in words else 0.6)
    is_wrong = draw.random() < chance + 0.2 * (topic == "park") + 0.01 * difficulty
    by_model = draw.random() < (0.9 if "knows" in words or "kite" in words else 0.35)
    return {
        "text": " ".join(words),
        "tags": " ".join(tags),
        "answer": draw.choice(["maybe", "surely", "surely", "never"][: 4 - 2 * is_wrong]),
        "topic": topic,
        "difficulty": difficulty,
        "author": "model" if by_model else "person",
        "label": "yes" if is_yes else "no",
        "prediction": "yes" if is_yes != is_wrong else "no",
    }


def write_rows():
    draw, rows = random.Random(0), {}
    while len(rows) < 800:
        row = make_row(draw)
        rows.setdefault(frozenset(row["text"].lower().split()), row)
    with cases.ROWS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())


if __name__ == "__main__":
    write_rows()
    for case in cases.MINED:
        cases.mine(case).save(cases.STORED / f"{case}.json")
    cases.mine_rules().save(cases.STORED / "rules.json")
    (cases.STORED / "surface.txt").write_text("".join(f"{line}\n" for line in surface()))
