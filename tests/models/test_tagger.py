import pytest

from premise import InputError
from premise.models.tagger import TAGS, tag


def test_tags_depend_on_context():
    rows = [["They", "book", "a", "room", "."], ["She", "is", "only", "a", "book", "."]]
    assert tag(rows) == [
        ["PRON", "VERB", "DET", "NOUN", "PUNCT"],
        ["PRON", "AUX", "ADV", "DET", "NOUN", "PUNCT"],
    ]


def test_a_token_that_the_tagger_splits_gets_one_tag():
    assert tag([["Maria's", "dogs", "don't", "bark"]]) == [["PROPN", "NOUN", "AUX", "VERB"]]


def test_odd_rows_keep_their_length():
    rows = [[], [""], ["New York", "", "\n", "sleeps"]]
    tags = tag(rows)
    assert list(map(len, tags)) == [0, 1, 4]
    assert {name for row in tags for name in row} <= set(TAGS)


@pytest.mark.parametrize(
    ("model", "message"), [("absent", "spacy download absent"), ("blank:en", "no parts of speech")]
)
def test_an_unusable_pipeline_is_named(model, message):
    with pytest.raises(InputError, match=message):
        tag([["a"]], model=model)
