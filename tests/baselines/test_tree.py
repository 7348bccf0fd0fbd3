import numpy as np
import pytest

from premise import Dataset


def test_a_pattern_is_the_present_tokens_on_the_way_to_an_error_leaf(itemsets):
    texts = ["a b"] * 6 + ["c"] * 3 + ["a", "b", "d", "c d"] * 4
    errors = [text in ("a b", "c") for text in texts]
    assert itemsets("tree", Dataset.from_texts(texts, errors)) == [{"a", "b"}, {"c"}]


def test_the_leaf_of_absences_gives_no_pattern(itemsets):
    assert itemsets("tree", Dataset.from_texts(["a", "a", "", ""], [0, 0, 1, 1])) == []


@pytest.mark.parametrize(("data", "count"), [("visual7w", 4309), ("lxmert", 3371)])
def test_published_counts(itemsets, real_flags, published, data, count):
    found, theirs = itemsets("tree", real_flags(data)), published("tree", data)
    assert len(theirs) == count
    assert len(found) == pytest.approx(count, rel=0.03)
    assert np.mean(list(map(len, found))) == pytest.approx(np.mean(list(map(len, theirs))), abs=0.1)
    assert len(set(found) & set(theirs)) > count / 2  # their seed is unknown
