import random

import pytest

from premise.core.entities import entities
from premise.errors import InputError
from premise.studies.ner.tags import error_flags, keep_types, map_types, score, to_iob2

SCHEMES = {
    "IOB1": "I-PER I-PER B-PER O I-LOC I-ORG I-ORG I-ORG",
    "IOB2": "B-PER I-PER B-PER O B-LOC B-ORG I-ORG I-ORG",
    "IOE1": "I-PER E-PER I-PER O I-LOC I-ORG I-ORG I-ORG",
    "IOE2": "I-PER E-PER E-PER O E-LOC I-ORG I-ORG E-ORG",
    "IOBES": "B-PER E-PER S-PER O S-LOC B-ORG I-ORG E-ORG",
    "BILOU": "B-PER L-PER U-PER O U-LOC B-ORG I-ORG L-ORG",
}


def rows(*lines):
    return [tuple(line.split()) for line in lines]


def conlleval_f1(gold, predicted):
    """conlleval's count: one pass over both columns, following the chunks that began together."""

    def starts(before, tag):
        return tag != "O" and (tag[0] == "B" or before[2:] != tag[2:])

    def ends(before, tag):
        return before != "O" and (tag[0] in "BO" or before[2:] != tag[2:])

    stream = [
        pair
        for g, p in zip(gold, predicted, strict=True)
        for pair in zip((*g, "O"), (*p, "O"), strict=True)
    ]
    right = chunks = 0
    together, last = False, ("O", "O")
    for pair in stream:
        ended, started = list(map(ends, last, pair)), list(map(starts, last, pair))
        if together and any(ended):
            right += all(ended)
            together = False
        together |= all(started) and pair[0][2:] == pair[1][2:]
        chunks += sum(started)
        last = pair
    return 2 * right / chunks if chunks else 0


def test_an_entity_that_starts_with_i_is_right_only_when_lenient():
    gold, predicted = rows("B-X I-X"), rows("I-X I-X")
    assert score(gold, predicted) == (1, 1, 1, 1, "lenient")
    assert score(gold, predicted, "strict") == (0, 0, 0, 1, "strict")


def test_ill_formed_tags_and_adjacent_entities_score_as_in_conlleval():
    gold = rows("B-PER B-PER O B-LOC I-LOC", "B-LOC B-ORG I-ORG O", "B-ORG")
    predicted = rows("B-PER I-PER O I-LOC I-LOC", "I-LOC I-ORG I-ORG I-PER", "O")
    found = score(gold, predicted)
    assert (found.precision, found.recall) == (3 / 5, 3 / 6)
    assert found.f1 == pytest.approx(conlleval_f1(gold, predicted)) == 6 / 11


@pytest.mark.parametrize("seed", range(10))
def test_random_tags_score_as_in_conlleval(seed):
    draw, tags = random.Random(seed), ["O", "B-A", "I-A", "B-B", "I-B"]
    gold = [tuple(draw.choices(tags, k=draw.randint(1, 8))) for _ in range(40)]
    predicted = [tuple(draw.choice([tag, tag, draw.choice(tags)]) for tag in row) for row in gold]
    assert score(gold, predicted).f1 == pytest.approx(conlleval_f1(gold, predicted))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_gives_the_same_entities_and_flags(scheme):
    tags = tuple(SCHEMES[scheme].split())
    assert entities(tags) == [("PER", 0, 2), ("PER", 2, 3), ("LOC", 4, 5), ("ORG", 5, 8)]
    assert " ".join(to_iob2(tags)) == SCHEMES["IOB2"]
    merged = "B-PER I-PER I-PER O B-LOC B-ORG I-ORG I-ORG"
    predicted = rows(*SCHEMES.values(), merged)
    assert error_flags([tags] * 7, predicted).tolist() == [False] * 6 + [True]


@pytest.mark.parametrize("tag", ["X-PER", "PER", "b-per", "B-", "", "LABEL_1"])
def test_an_unknown_prefix_is_refused(tag):
    with pytest.raises(InputError, match="cannot read the tag"):
        to_iob2(["O", tag])


def test_another_scheme_is_not_scored_as_iob2():
    with pytest.raises(InputError, match="not IOB2"):
        score(rows("B-X L-X"), rows("B-X I-X"))


def test_neighbours_stay_apart_when_their_types_merge():
    types = {"GPE": "LOC", "FAC": "LOC", "DATE": None}
    assert map_types(["I-GPE", "I-FAC", "I-FAC", "I-DATE"], types) == (
        "B-LOC",
        "B-LOC",
        "I-LOC",
        "O",
    )


def test_a_type_that_the_map_lacks_is_refused():
    with pytest.raises(InputError, match="'GPE' is not under `types`"):
        map_types(["B-GPE"], {"LOC": "LOC"})


def test_types_that_a_corpus_does_not_mark_are_dropped():
    assert keep_types(rows("B-MISC I-MISC B-PER"), ["PER"]) == rows("O O B-PER")
