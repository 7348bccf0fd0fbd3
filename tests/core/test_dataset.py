import random

import pandas as pd
import pytest

from premise import Dataset, InputError


def test_the_matrix_equals_a_plain_count():
    generator = random.Random(0)
    rows = [generator.choices("zebra12", k=generator.randrange(6)) for _ in range(200)]
    dataset = Dataset.from_texts(rows, [0, 1] * 100)
    assert dataset.vocabulary == tuple(sorted(set("zebra12")))
    expected = [[token in row for token in dataset.vocabulary] for row in rows]
    assert dataset.matrix.toarray().tolist() == expected
    assert dataset.lengths.tolist() == list(map(len, rows))


def test_empty_texts_keep_their_rows():
    assert Dataset.from_texts(["", " "], [1, 0]).matrix.shape == (2, 0)


@pytest.mark.parametrize(
    ("texts", "errors", "message"),
    [
        ("how many", [1] * 8, "not a str"),
        (["a", None], [1, 0], "the text at index 1 is None"),
        (["a", "b"], [1, float("nan")], "flag at index 1 is nan"),
        (["a", "b"], [1], "2 texts but 1 error flags"),
        (pd.DataFrame({"a": ["x", "y"], "b": [1, 0]}), [1, 0], "a whole table"),
    ],
)
def test_faults_are_named(texts, errors, message):
    with pytest.raises(InputError, match=message):
        Dataset.from_texts(texts, errors)
