import numpy as np

import premise
from premise.core.tokenizer import Tokenizer
from premise.report.examples import find_examples, highlight


def marked(pieces):
    return "".join(f"[{text}]" if is_marked else text for text, is_marked in pieces)


def test_whole_tokens_are_highlighted_in_the_users_spelling():
    pieces = highlight("Show HOW, cafe\u0301 don’t how", {"how", "café", "don't"}, Tokenizer(True))
    assert marked(pieces) == "Show [HOW], [cafe\u0301] [don’t] [how]"
    assert marked(highlight(["New York", "New"], {"New"}, Tokenizer())) == "New York [New]"


def test_a_long_text_is_cut_around_its_matches():
    shown = marked(highlight("x " * 5000 + "how" + " y" * 5000, {"how"}, Tokenizer()))
    assert "x [how] y" in shown
    assert len(shown) < 500


def test_a_token_is_highlighted_only_in_its_own_column():
    table = {"q": ["a b"] * 2, "c": ["b a"] * 2, "kind": ["a"] * 2, "error": [1, 1]}
    dataset = premise.load(table, text=["q", "c"], category="kind")
    (example,) = find_examples(dataset, [["q:a"], ["kind=a"]], np.arange(2), 5)
    shown = {name: marked(pieces) for name, pieces in example.fields}
    assert shown == {"q": "[a] b", "c": "b a", "kind": "[a]"}


def test_a_tagged_sentence_names_its_wrong_tags():
    dataset = premise.load(
        {"tokens": [["in", "Oslo"]], "gold": [["O", "B-LOC"]], "pred": [["O", "O"]]}
    )
    (example,) = find_examples(dataset, [["in"]], np.arange(1), 5)
    assert example.labels == [("Oslo", "O for B-LOC")]
