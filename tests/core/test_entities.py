import random

from seqeval.metrics.sequence_labeling import get_entities

from premise.core.entities import entities


def test_any_tags_give_the_entities_that_seqeval_finds():
    draw, tags = (
        random.Random(0),
        ["O", *(f"{prefix}-{kind}" for prefix in "BIES" for kind in "XY")],
    )
    for _ in range(3000):
        row = draw.choices(tags, k=draw.randint(0, 6))
        assert [(kind, start, end - 1) for kind, start, end in entities(row)] == get_entities(row)
