import random
from statistics import mean

import pytest

from premise import InputError
from premise.shortcuts import measure, mine

TEXTS, LABELS = ["not here", "not there", "is here", "is there"], ["no", "no", "yes", "yes"]


@pytest.mark.parametrize("seed", range(6))
def test_confidence_on_unseen_rows_equals_a_plain_search(seed):
    draw = random.Random(seed)
    texts = [draw.choices("abcX", k=draw.randrange(6)) for _ in range(80)]
    tags = [draw.choices("XY", k=len(text)) for text in texts]
    labels = draw.choices("pq", k=80)
    rules = mine(texts[:50], labels[:50], tags=tags[:50], max_length=3)
    measured = measure(rules, texts[50:], predictions=labels[50:], tags=tags[50:])

    def holds(row, rule):
        return any(
            all(
                (tags if at in rule.tag_positions else texts)[row][start + at] == item
                for at, item in enumerate(rule.sequence)
            )
            for start in range(len(texts[row]) - len(rule.sequence) + 1)
        )

    for rule in measured.rules + measured.neutral:
        votes = [labels[row] == rule.label for row in range(50, 80) if holds(row, rule)]
        assert rule.model_count == len(votes)
        assert rule.model_confidence == (pytest.approx(mean(votes)) if votes else None)


def test_a_function_gets_pairs_and_its_labels_are_renamed():
    def model(pairs):
        return [int(evidence == "true") for _, evidence in pairs]

    measured = measure(
        mine(TEXTS, LABELS),
        TEXTS,
        model=model,
        pairs=["false", "true", "true", "true"],
        model_labels={0: "no", 1: "yes"},
    )
    confidence = {str(rule): rule.model_confidence for rule in measured.rules}
    assert (confidence["not"], confidence["is"]) == (0.5, 1)
    assert measured.model_counts == {"no": 1, "yes": 3}


def test_a_model_may_have_a_further_class():
    measured = measure(mine(TEXTS, LABELS), TEXTS, predictions=["no", "maybe", "yes", "yes"])
    assert {str(rule): rule.model_confidence for rule in measured.rules}["not"] == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either predictions or a model"),
        ({"predictions": [0, 0, 1, 1]}, "--model-label 0=LABEL"),
        ({"model": lambda texts: [[0.1, 0.9]] * 4}, "give a name or a whole number"),
        ({"model": lambda texts: ["no"]}, "4 texts but 1 predictions"),
        ({"model": object()}, "its predict method"),
        ({"model": list, "pairs": ["one"]}, "4 texts but 1 pairs"),
    ],
)
def test_bad_predictions_are_named(options, message):
    with pytest.raises(InputError, match=message):
        measure(mine(TEXTS, LABELS), TEXTS, **options)


def test_rules_with_own_tags_need_them_again():
    with pytest.raises(InputError, match="give the tags"):
        measure(mine(TEXTS, LABELS, tags=["A B"] * 4), TEXTS, predictions=LABELS)
