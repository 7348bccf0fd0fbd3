import random

from seqeval.metrics.sequence_labeling import get_entities

from premise.core.entities import entities, wrong_positions


def test_any_tags_give_the_entities_that_seqeval_finds():
    draw, tags = (
        random.Random(0),
        ["O", *(f"{prefix}-{kind}" for prefix in "BIES" for kind in "XY")],
    )
    for _ in range(3000):
        row = draw.choices(tags, k=draw.randint(0, 6))
        assert [(kind, start, end - 1) for kind, start, end in entities(row)] == get_entities(row)


def test_bmes():
    assert entities(["B-X", "M-X", "M-X", "E-X", "S-X"]) == [("X", 0, 4), ("X", 4, 5)]


def test_another_scheme_makes_no_tag_wrong():
    iob1 = ["I-X", "I-X", "B-X", "O", "I-Y", "I-Y"]
    assert wrong_positions(iob1, ["B-X", "I-X", "B-X", "O", "B-Y", "I-Y"]) == []
    assert wrong_positions(iob1, ["B-X", "I-X", "I-X", "O", "B-Y", "O"]) == [2, 5]
