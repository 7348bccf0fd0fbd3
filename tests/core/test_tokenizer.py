import random

import pytest

from premise.core.tokenizer import Tokenizer


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don’t pay 3.14, ok?", ["Don't", "pay", "3.14", ",", "ok", "?"]),
        ("cafe\u0301 नमस्ते", ["café", "नमस्ते"]),
        ("好吃 👨\u200d💻!", ["好", "吃", "👨\u200d💻", "!"]),
        ("topic=a q:b", ["topic", "=", "a", "q", ":", "b"]),
    ],
)
def test_tokens(text, tokens):
    assert Tokenizer()(text) == tokens


@pytest.mark.parametrize("lowercase", [False, True])
def test_the_ascii_shortcut_and_the_spans_agree_with_the_full_rule(lowercase):
    tokenizer, generator = Tokenizer(lowercase), random.Random(0)
    alphabet = [*map(chr, range(128)), *"aB1'., " * 20]
    for _ in range(2000):
        text = "".join(generator.choices(alphabet, k=12))
        assert [*tokenizer(text), "é"] == tokenizer(f"{text} é")
        assert tokenizer(text) == [token for _, _, token in tokenizer.spans(text)]
