"""Which encoder a column gets, and the names of topics in other languages and scripts."""

import numpy as np
import pandas as pd
import pytest

import premise
from premise.conditions.topics import space
from premise.conditions.topics.names import name_texts
from premise.core.conditions import NotLoaded
from premise.core.kinds import TextColumn
from premise.models import sentences
from premise.models.sentences import ENGLISH, MULTILINGUAL
from tests.conditions.made_up import FILLERS, as_rows, f1, made_up_vectors, write  # noqa: F401

TEXTS, SUBJECTS = write()
UNKNOWN = [f"{word}q" for word in FILLERS]


def framed(frame, n=300):
    """Each {} takes a word that no model knows."""
    random = np.random.default_rng(0)
    return [frame.format(*random.choice(UNKNOWN, 4)) for _ in range(n)]


GERMAN = framed("Wo ist der {} {} von {}?")


@pytest.fixture
def encoders(monkeypatch):
    """Gives those that a search of some columns calls, on a stand-in that returns noise."""
    monkeypatch.delenv("PREMISE_ENCODER_TOKENS")

    def search(**columns):
        called = []

        def encode(texts, threads, encoder):
            called.append(encoder)
            return np.random.default_rng(0).normal(size=(len(texts), 384)).astype(np.float32)

        monkeypatch.setattr(sentences, "encode", encode)
        table = pd.DataFrame(columns).assign(error=lambda table: table.index % 2)
        premise.explain(table, text=list(columns), conditions=["topics"], leads=False)
        return called

    return search


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (GERMAN, [MULTILINGUAL]),
        (framed("где находится {} {} {}"), [MULTILINGUAL]),
        (framed("{} {} {} 在哪里"), [MULTILINGUAL]),
        (framed("{} {} {} कहाँ है"), [MULTILINGUAL]),
        (TEXTS + GERMAN[:200], [MULTILINGUAL]),
        (TEXTS + GERMAN[:30], [ENGLISH]),
        ([f"{text} θ = π φ" for text in TEXTS], [ENGLISH]),
        (framed("for {} in {}: return {}.{}()"), []),
        (framed("ba de {} la {} ki {}"), []),
        (framed("{}-{}-{}-{}"), []),
    ],
)
def test_only_other_languages_get_the_multilingual_encoder(encoders, texts, expected):
    assert encoders(text=texts) == expected


def test_the_multilingual_encoder_costs_more_and_comes_after_the_english(encoders, monkeypatch):
    columns = {"source": GERMAN, "target": TEXTS[:300]}
    german, english = (sample_of(each).cost for each in columns.values())
    needed = int(np.ceil(english + MULTILINGUAL.slowness * german))
    monkeypatch.setenv("PREMISE_ENCODER_TOKENS", str(needed))
    assert encoders(**columns) == [MULTILINGUAL, ENGLISH]
    monkeypatch.setenv("PREMISE_ENCODER_TOKENS", str(needed - 1))
    assert encoders(**columns) == [ENGLISH]


def test_without_the_multilingual_encoder_topics_go_by_words(monkeypatch):
    def fail(*_):
        raise NotLoaded("no network")

    monkeypatch.delenv("PREMISE_ENCODER_TOKENS")
    monkeypatch.setattr(sentences, "encode", fail)
    texts, truth = [text.lower()[:-1].replace(" ", "ă ") + "ă" for text in TEXTS], SUBJECTS == "law"
    with pytest.warns(UserWarning, match="by words alone, since no network"):
        result = premise.explain(texts, truth, conditions=["topics"])
    covers = [each.cover(as_rows(texts)) for each in result.patterns]
    assert max(f1(side, truth) for cover in covers for side in (cover, ~cover)) > 0.85
    assert not result.failures


def sample_of(texts):
    return space._draw(as_rows(texts).searched(TextColumn)[0].tokens)


@pytest.mark.parametrize(
    ("ways", "expected"),
    [
        (["的客户端", "的客户端", "服务器和", "和服务器"], {"客户端", "服务器"}),
        (["ゲームを", "のゲーム", "を提供します"], {"ゲーム", "提供"}),
        (["ein Spiel", "das Spiel", "nicht"], {"Spiel"}),
        (["жизнь", "жизнь", "жизни", "наука", "её"], {"жизнь", "наука"}),
        (["भारत", "क्रिकेट", "में"], {"भारत", "क्रिकेट"}),
    ],
)
def test_a_name_is_whole_words_as_they_are_written(ways, expected):
    ways = [*ways, "marker"]
    texts = framed("{} {} {} {}", 600)
    texts[:120] = [f"{text} {ways[at % len(ways)]}" for at, text in enumerate(texts[:120])]
    sample = sample_of(texts)
    name = {*name_texts(sample, sample.rows < 120)} - {*UNKNOWN}
    assert name == expected | {"marker"}
