"""Word classes, on made-up vectors where each group of words has a direction."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import premise
from premise.conditions import classes, lexicon, word_sets
from premise.conditions.classes import WordClass
from premise.core.conditions import Condition, Unavailable
from premise.core.jsonable import as_json
from premise.models import embedding
from premise.stored.files import validate
from tests.conditions.made_up import FILLERS, GROUPS, SUBJECTS, as_rows, made_up_vectors, write  # noqa: F401


def test_a_class_has_every_spelling_and_no_word_of_another_group():
    proposed = [each.condition for each in WordClass.propose(as_rows(write()[0]))]
    colours = {*GROUPS["colours"], *map(str.title, GROUPS["colours"])}
    assert colours in [set(each.tokens) for each in proposed]
    allowed = [set(GROUPS[group]) for group in ("colours", *SUBJECTS)] + [{w} for w in FILLERS]
    for each in proposed:
        assert any({token.lower() for token in each.tokens} <= group for group in allowed)


def test_members_are_listed_from_the_most_frequent_down():
    rows = as_rows(write()[0])
    for each in WordClass.propose(rows):
        counts = [rows.cover([[token]]).sum() for token in each.condition.tokens]
        assert counts == sorted(counts, reverse=True)


def test_a_class_holds_where_any_member_occurs():
    colours = WordClass(("red", "blue", "Red", "green", "pink", "white"))
    assert colours.holds(as_rows(["red blue", "white", "grey", ""])).tolist() == [1, 1, 0, 0]
    assert colours.evidence(["a", "white", "and", "red"]) == [1, 3]
    assert str(colours) == "(red | blue | green | pink ...)"
    assert str(WordClass(("red", "Red"))) == "(red | Red)"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("pool_size", [5, 200])
def test_sets_grow_as_a_plain_loop_grows_them(seed, pool_size, monkeypatch):
    monkeypatch.setattr(word_sets, "_POOL", pool_size)
    [words] = lexicon.read_lexicons(as_rows(write(100, seed)[0]), 100, without=())
    nearness, expected = lexicon.cosines(words.vectors), {}
    for first in range(len(nearness)):
        members, others = [first], [word for word in range(len(nearness)) if word != first]
        farthest = np.sort(nearness[first, others])[-pool_size:][0]
        while pool := [w for w in others if w not in members and nearness[first, w] >= farthest]:
            nearest = max(pool, key=lambda word: nearness[word, members].sum())
            if nearness[nearest, members].mean() < 0.2:
                break
            members = [*members, nearest]
            expected[tuple(members)] = np.mean([nearness[p] for p in combinations(members, 2)])
    counts = 10_000 // np.arange(1, len(nearness) + 1) ** 2 + 1
    members, coherence, hashes = word_sets._grow(words.vectors, counts)
    reached = {tuple(members[at, : n + 1]): (at, n) for at, n in np.argwhere(coherence) if n}
    assert expected
    assert {each: coherence[at] for each, at in reached.items()} == pytest.approx(expected, 1e-6)

    def core(each):
        running = counts[sorted(each)].cumsum()
        return tuple(sorted(each)[: 1 + np.argmax(running >= 0.9 * running[-1])])

    cores, hashed = list(map(core, reached)), [hashes[at] for at in reached.values()]
    assert len(set(cores)) == len(set(hashed)) == len(set(zip(cores, hashed, strict=True)))


@pytest.mark.parametrize("room", [0, 500, 10_000])
def test_the_rows_of_sets_are_those_of_their_tokens(room):
    tokens, random = as_rows(write(200)[0]).tokens(""), np.random.default_rng(room)
    sets = [random.choice(len(tokens.vocabulary), random.integers(1, 30)) for _ in range(50)]
    least, expected = random.uniform(0, 40, len(sets)), []
    for ids, fewest in zip(sets, least, strict=True):
        rows = sorted({row for each in ids for row in tokens.rows_with(each)})
        if sum(map(len, expected)) <= room:
            expected.append(rows if fewest <= len(rows) <= 90 else [])
    bounds = np.cumsum([0, *map(len, sets)])
    found = word_sets.rows_with_any(tokens, np.concatenate(sets), bounds, least, 90.0, room)
    assert [rows.tolist() for rows in found] == expected


def test_saved_conditions_hold_in_the_proposed_rows_without_the_model(monkeypatch):
    rows = as_rows(write()[0])
    proposals = WordClass.propose(rows)
    monkeypatch.setattr(embedding, "_load", lambda: "no network")
    saved = validate(list[Condition], as_json([each.condition for each in proposals]), "saved")
    assert saved
    for each, loaded in zip(proposals, saved, strict=True):
        assert np.flatnonzero(loaded.holds(rows)).tolist() == each.rows.tolist()


def test_prices_form_a_code():
    bits = np.array([each.bits for each in WordClass.propose(as_rows(write()[0]))])
    assert np.sum(2**-bits) == pytest.approx(2**-3.5)


def test_the_order_of_rows_the_flags_and_threads_change_nothing():
    texts = write()[0] * 2

    def proposed(rows, threads):
        with threadpool_limits(threads):
            return [(each.condition, each.bits) for each in WordClass.propose(rows)]

    shuffled = as_rows(np.random.default_rng(0).permutation(texts).tolist())
    assert proposed(as_rows(texts), 1) == proposed(shuffled.with_errors(~shuffled.errors), 4)


def test_the_rows_of_all_proposals_are_bounded(monkeypatch):
    monkeypatch.setattr(classes, "_MAX_TOTAL_ROWS", 1000)
    assert 0 < sum(len(each.rows) for each in WordClass.propose(as_rows(write()[0]))) <= 1000


@pytest.fixture
def table():
    foreign = ["şi pădure verde", "casa mare albastră"] * 300
    columns = {"question": write()[0], "answer": write(seed=1)[0], "source": foreign}
    columns |= {"tag": GROUPS["colours"] * 100, "wrong": [0, 1] * 300}
    text = ["question", "answer", "source"]
    return premise.load(pd.DataFrame(columns), text=text, category=["tag"], error="wrong")


def test_a_class_keeps_to_one_english_column(table):
    assert {each.condition.column for each in WordClass.propose(table)} == {"question", "answer"}


@pytest.mark.parametrize("text", ["Pădurea este verde the", "森林是绿色的"])
def test_other_languages_are_left_out_with_a_reason(text):
    with pytest.raises(Unavailable, match="need English"):
        WordClass.propose(as_rows([text] * 50))


@pytest.mark.parametrize("texts", [["", ""], ["w1 w2 ?", "3"], ["the", "of"], ["red", "blue"]])
def test_too_little_text_gives_nothing(texts):
    assert WordClass.propose(as_rows(texts)) == []


def test_one_repeated_text_gives_nothing():
    assert WordClass.propose(as_rows(["red blue bread soup"] * 100)) == []
