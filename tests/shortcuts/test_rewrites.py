from math import isnan

import pytest

from premise import InputError
from premise.shortcuts import Replacement, mine, rewrite, suggest_replacements
from premise.shortcuts.wordnet import WordNet


def leaning(texts):
    return ["no" if "only" in text else "yes" for text in texts]


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("She is not a cat.", "is not a(n)", "is also a(n)", "She is also a cat."),
        ("She is  not an owl.", "is not a(n)", "is also a(n)", "She is also an owl."),
        ("She is not able.", "is not a(n)", "is also a(n)", None),
        ("This is it", "is", "was", "This was it"),
        ("not this, not that", "not", "", "this, not that"),
        ("It is not.", "not", "", "It is."),
        ("Only one", "only", "merely", "Merely one"),
        ("I don’t know", "don't", r"\1", r"I \1 know"),
        ("It is a person", "person", "individual", "It is an individual"),
        ("A person", "person", "individual", "An individual"),
        ("It is an only child", "only", "", "It is a child"),
        (["is", "not", "."], "not", "never", "is never ."),
    ],
)
def test_whole_words_are_replaced_once(text, old, new, expected):
    reliance = rewrite([text], [Replacement(old, new)], leaning, lowercase=True)
    assert list(reliance.rewritten()["rewritten"]) == ([expected] if expected else [])


def test_the_two_rates_differ_by_what_is_expected():
    texts = ["only a", "only b", "only c", "only only", "other"]
    replacements = [Replacement("only", "merely", "keep"), Replacement("only", "also", "flip")]
    kept, flipped, idle = rewrite(texts, [*replacements, Replacement("x", "y")], leaning).outcomes
    assert (kept.flip_rate, kept.unexpected_rate) == (0.75, 0.75)
    assert (flipped.flip_rate, flipped.unexpected_rate) == (0.75, 0.25)
    assert isnan(idle.flip_rate)


@pytest.mark.parametrize(
    ("flips", "stays", "expect", "caught"),
    [(2, 0, "keep", False), (3, 0, "keep", True), (20, 80, "keep", False), (9, 0, "flip", False)],
)
def test_a_model_is_caught_only_beyond_doubt(flips, stays, expect, caught):
    texts = [f"only {n}" for n in range(flips)] + [f"only only {n}" for n in range(stays)]
    reliance = rewrite(texts, [Replacement("only", "merely", expect)], leaning)
    assert reliance.outcomes[0].caught is caught


def test_the_evidence_is_kept():
    calls = []

    def model(pairs):
        calls.append(pairs)
        return leaning([claim for claim, _ in pairs])

    reliance = rewrite(["b", "only a"], [Replacement("only", "also")], model, pairs=["", "only e"])
    assert calls == [[("only a", "only e"), ("also a", "only e")]]
    assert reliance.outcomes[0].rewrites == ((1, "only a", "also a", "only e", "no", "yes"),)


@pytest.mark.parametrize("arguments", [("", "a"), ("a", "a "), ("a", None), ("a", "b", "stay")])
def test_a_useless_replacement_is_refused(arguments):
    with pytest.raises(InputError):
        Replacement(*arguments)


@pytest.fixture(scope="module")
def wordnet():
    try:
        return WordNet()
    except InputError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(
    ("word", "tag", "synonym", "antonym"),
    [
        ("unable", "ADJ", None, "able"),
        ("exclusively", "ADV", "entirely", None),
        ("refused", "VERB", "declined", "accepted"),
        ("films", "NOUN", "movies", None),
        ("cities", "NOUN", "metropolises", None),
        ("agreeing", "VERB", "concording", "disagreeing"),
        ("in", "ADP", None, None),
        ("xyzzy", "NOUN", None, None),
    ],
)
def test_wordnet_answers_in_the_same_form(wordnet, word, tag, synonym, antonym):
    assert (wordnet.synonym(word, tag), wordnet.antonym(word, tag)) == (synonym, antonym)


def test_suggestions_come_from_the_rules_and_say_that_they_are_unverified(wordnet):
    texts = ["is only", "not unable", "Paris film"] * 9 + ["is also"] * 27
    tags = ["AUX ADV", "PART ADJ", "PROPN NOUN"] * 9 + ["AUX ADV"] * 27
    suggested = suggest_replacements(mine(texts, ["no"] * 27 + ["yes"] * 27, tags=tags))
    assert set(suggested) >= {
        Replacement("is only", "is merely", "keep", "synonym"),
        Replacement("is merely", "is only", "keep", "synonym"),
        Replacement("is only", "is also", "flip", "opposite rule"),
        Replacement("not unable", "not able", "flip", "antonym"),
        Replacement("not unable", "unable", "flip", "antonym"),
    }
    assert not any("Paris" in each.old for each in suggested)
    reliance = rewrite(texts, suggested, leaning)
    assert "unverified" in str(reliance)
    assert reliance.rewritten()["unverified"].all()
    assert "unverified" not in str(rewrite(texts, [Replacement("only", "also")], leaning))


def test_suggestions_name_what_they_lack(tmp_path):
    with pytest.raises(InputError, match="universal tags"):
        suggest_replacements(mine(["a", "b"], [0, 1]))
    with pytest.raises(InputError, match="wordnet-base"):
        suggest_replacements(mine(["a", "b"], [0, 1], tags=["ADV", "ADV"]), wordnet=tmp_path)
