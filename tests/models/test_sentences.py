"""The real sentence encoder, and the store of what it made."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from huggingface_hub import constants

import premise
from premise.conditions.lexicon import cosines, directions
from premise.core.conditions import NotLoaded
from premise.models import sentences, store
from premise.models.sentences import ENGLISH, MULTILINGUAL
from premise.models.store import Store
from tests.conditions.made_up import write

TEXTS = ["My card was stolen.", "Someone took my wallet", "What is 2 + 2?", "", "é\ud800 " * 9000]
STOLEN = ["Meine Karte wurde gestohlen.", "Мою карту украли.", "我的卡被偷了。"]
MADE = {b"one": b"1", b"two": b"2"}


@pytest.fixture(autouse=True)
def empty_store(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))


@pytest.fixture(params=[ENGLISH, MULTILINGUAL], ids=["English", "multilingual"])
def encoder(request):
    try:
        sentences.encode(["a"], encoder=request.param)
    except NotLoaded as reason:
        pytest.skip(str(reason))
    return request.param


english = pytest.mark.parametrize("encoder", [ENGLISH], indirect=True)
multilingual = pytest.mark.parametrize("encoder", [MULTILINGUAL], indirect=True)


def test_texts_that_mean_the_same_are_near(encoder):
    nearness = cosines(sentences.encode(TEXTS, encoder=encoder))
    assert nearness[0, 1] > 0.4 > 0.2 > nearness[0, 2]


@multilingual
def test_translations_are_near_and_each_encoder_has_its_own_store(encoder):
    sentences.encode(TEXTS[:1] + STOLEN)
    assert cosines(sentences.encode(TEXTS[:1] + STOLEN, encoder=encoder)).min() > 0.8


def test_the_vectors_are_those_of_transformers(encoder):
    transformers = pytest.importorskip("transformers")
    texts = [*TEXTS[:4], *STOLEN, "Natalia sold clips to 48 of her friends in April. " * 9]
    tokenizer, plain = (
        each.from_pretrained(encoder.model, revision=encoder.revision)
        for each in (transformers.AutoTokenizer, transformers.AutoModel)
    )
    for text, ours in zip(texts, sentences.encode(texts, encoder=encoder), strict=True):
        ids = tokenizer(text, truncation=True, max_length=64, return_tensors="pt").input_ids
        theirs = plain(ids).last_hidden_state[0].mean(0).detach().numpy()
        assert directions(ours[None]) @ theirs / np.linalg.norm(theirs) > 0.9995


def test_company_threads_and_the_store_change_no_vector(encoder, tmp_path, monkeypatch):
    encode = partial(sentences.encode, encoder=encoder)
    together, kept = encode(TEXTS, threads=3), encode(TEXTS[::-1])[::-1]
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "other"))
    alone = np.vstack([encode([text]) for text in TEXTS])
    assert np.array_equal(together, kept) and np.array_equal(together, alone)


@english
def test_kept_texts_need_no_network(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path))
    script = """import sys
from premise.models.sentences import encode
assert encode(["a"]).any() and "tokenizers" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_without_the_encoder_topics_are_left_out_as_a_failure(monkeypatch):
    monkeypatch.delenv("PREMISE_ENCODER_TOKENS")
    monkeypatch.setattr(sentences, "_load", lambda encoder: "no network")
    monkeypatch.setattr("premise.conditions.topics.space.is_english", lambda tokens: True)
    result = premise.explain(write()[0], np.arange(600) % 2, conditions=["words", "topics"])
    assert result.failures == ("Left out topics: no network.",)


@pytest.mark.parametrize("damage", [lambda data: b"no database" * 99, lambda data: data[:5000]])
def test_a_damaged_store_is_made_anew(damage):
    (kept := Store("a")).write(MADE)
    kept.path.write_bytes(damage(kept.path.read_bytes()))
    assert kept.read([*MADE]) == {}
    kept.write(MADE)
    assert kept.read([*MADE]) == MADE


def test_a_damaged_entry_counts_as_missing():
    (kept := Store("a")).write(MADE)
    with closing(sqlite3.connect(kept.path)) as table, table:
        table.execute("UPDATE made SET value = x'00' WHERE rowid = 1")
    assert kept.read([*MADE]) == {b"two": b"2"}


def test_the_oldest_entries_make_room(monkeypatch):
    monkeypatch.setattr(store, "_MOST_ENTRIES", 2)
    (kept := Store("a")).write(MADE | {b"three": b"3"})
    assert [*kept.read([*MADE, b"three"])] == [b"two", b"three"]


def test_a_store_that_cannot_be_written_warns_once(tmp_path):
    (tmp_path / "premise").touch()
    with pytest.warns(UserWarning, match="set HF_ASSETS_CACHE") as warned:
        for kept in [Store("a")] * 2:
            kept.write(MADE)
    assert len(warned) == 1 and kept.read([*MADE]) == {}
