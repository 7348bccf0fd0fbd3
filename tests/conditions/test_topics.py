"""Topics, on made-up vectors where each group of words has a direction."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import random_array
from sklearn.linear_model import LogisticRegression

import premise
from premise.conditions.topics import Topic, rules
from premise.conditions.topics.regions import Region
from premise.conditions.topics.space import place_texts
from premise.core.conditions import Condition, Guide
from premise.core.jsonable import as_json
from premise.models import embedding, sentences
from premise.stats.selected import Selected
from premise.stored.files import validate
from tests.conditions.made_up import (
    FILLERS,
    GROUPS,
    SUBJECTS,
    as_rows,
    f1,
    made_up_vectors,  # noqa: F401
    write,
)
from tests.report.browsing import all_text


def planted(truth, seed=0):
    return np.random.default_rng(seed).random(len(truth)) < np.where(truth, 0.6, 0.15)


def fit(rows, **options):
    [target] = rows.outcome.targets(rows.item_ids)
    logits = np.full(len(rows), target.link(target.response.mean()))
    return Topic.fit(rows, Guide(target, logits, **options))


def on_law(texts=None):
    own, subjects = write()
    return as_rows(texts or own).with_errors(planted(subjects == "law")), subjects == "law"


@pytest.fixture
def encoded(monkeypatch):
    """The texts that were encoded, by a stand-in that gives noise."""
    seen = []

    def encode(texts, threads, encoder):
        seen.extend(texts)
        return np.random.default_rng(0).normal(size=(len(texts), 384)).astype(np.float32)

    monkeypatch.setattr(sentences, "encode", encode)
    monkeypatch.delenv("PREMISE_ENCODER_TOKENS")
    return seen


@pytest.mark.parametrize("subject", SUBJECTS)
def test_a_topic_is_named_by_its_subject_and_matches_new_texts(subject):
    (texts, subjects), (new_texts, new_subjects) = write(), write(seed=1)
    topic = fit(as_rows(texts).with_errors(planted(subjects == subject)))[0].condition
    assert set(" ".join(topic.words).split()) <= set(GROUPS[subject])
    assert f1(topic.holds(as_rows(new_texts)), new_subjects == subject) > 0.85


def test_words_that_come_together_are_named_together():
    texts = [text.replace("court", "court judge") for text in write()[0]]
    assert "court judge" in fit(on_law(texts)[0])[0].condition.words


def test_a_topic_weighs_distinct_tokens_against_the_root_of_the_length():
    topic = Topic(("goal", "team", "win"), 30, ("goal", "team", "win", "own"), (60, 40, 10, -9))
    texts = ["goal a b c", "goal a b c d", "goal team a b c", "team team team", "own goal a b", ""]
    assert topic.holds(as_rows(texts)).tolist() == [True, False, True, False, False, False]
    assert topic.evidence(["win", "team", "own", "goal"]) == [1, 3]
    assert topic.evidence(["own", "a"]) == []
    assert str(topic) == "topic(goal, team, win)"


def test_a_saved_topic_that_lacks_a_weight_is_refused():
    saved = {"kind": "topic", "words": ["a"], "threshold": 1, "tokens": ["a", "b"], "weights": [1]}
    with pytest.raises(premise.InputError, match="one weight for each"):
        validate(Condition, saved, "saved")


def test_a_saved_topic_holds_in_the_proposed_rows_without_a_model(monkeypatch):
    rows = on_law()[0]
    first = fit(rows)[0]
    monkeypatch.setattr(embedding, "_load", lambda: "no network")
    saved = validate(Condition, as_json(first.condition), "saved")
    assert np.flatnonzero(saved.holds(rows)).tolist() == first.rows.tolist()


def test_a_page_quotes_the_most_typical_row_unless_it_has_no_rows():
    rows = on_law()[0]
    result = premise.explain(rows, conditions=["topics"])
    typical = rows.texts[result.patterns[0].conditions[0].strength(rows).argmax()]
    assert "most typical row" in all_text(result.to_html())
    assert typical in all_text(result.to_html())
    assert typical not in all_text(result.to_html(rows=False))


def test_the_order_of_rows_changes_nothing():
    rows = on_law()[0]
    texts, errors = rows.texts * 2, np.tile(rows.errors, 2)
    order = np.random.default_rng(0).permutation(len(texts))
    one, other = (
        [(each.condition, each.bits) for each in fit(premise.Dataset.from_texts(*given))]
        for given in [(texts, errors), ([texts[row] for row in order], errors[order])]
    )
    assert one == other != []


def test_threads_change_nothing():
    one, other = (
        [(each.condition, each.bits) for each in fit(on_law()[0], threads=n)] for n in (1, 3)
    )
    assert one == other != []


@pytest.mark.parametrize("copies", [1, 4])
def test_no_edge_is_fitted_to_noise(copies):
    """Copies that differ only in a number share their outcome."""
    texts = [f"{text} {copy}" for text in write(300)[0] for copy in range(copies)]
    rows, random = as_rows(texts), np.random.default_rng(0)
    runs = [fit(rows.with_errors(np.repeat(random.random(300) < 0.3, copies))) for _ in range(20)]
    assert sum(any(each.condition.luck for each in run) for run in runs) <= 1


def test_a_real_topic_brings_no_false_one_with_it():
    texts, subjects = write()
    rows = as_rows(texts)
    results = (
        premise.explain(rows.with_errors(planted(subjects == "law", seed)), conditions=["topics"])
        for seed in range(40)
    )
    counts = [len(each.patterns) for each in results]
    assert min(counts) == 1 and sum(counts) <= 42


def test_a_topic_that_words_do_not_carry_pays_for_it():
    """Each text has words of its own, so a rule can only learn the texts by heart."""
    (texts, subjects), random = write(), np.random.default_rng(0)
    truth = subjects == "law"
    vectors = (random.normal(size=(len(texts), 16)) + 3 * truth[:, None]).round(3).tolist()
    names = ["".join(each) for each in random.choice([*"bcdfgklmnprstv"], (len(texts) * 4, 8))]
    own = [" ".join(random.choice(names, 8)) for _ in texts]
    telling, empty = (
        premise.load(pd.DataFrame({"text": each, "embedding": vectors, "error": planted(truth)}))
        for each in (texts, own)
    )
    kept, lost = (
        rules.fidelities(sample, [Region(1.0 * truth[sample.rows], None, 0, 0)], folds)[0]
        for rows in (telling, empty)
        for _, space in place_texts(rows, Guide(None, None))
        for sample, folds in [(space.sample, np.arange(len(space.sample)) % 3)]
    )
    assert kept > 0.8 and abs(lost) < 0.15
    assert premise.explain(telling, conditions=["topics"]).patterns
    assert not premise.explain(empty, conditions=["topics"]).patterns


def test_luck_is_taken_off_the_estimate():
    lucky, plain = Selected.by_bits(400, 380, luck=76), Selected.by_bits(400, 380)
    assert plain.shift(0.3, (0.25, 0.35)).centre == 0
    assert lucky.shift(-0.3, (-0.35, -0.25)) == pytest.approx((0.03, 0.03, 0.03))


def test_the_rules_regression_is_that_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(rules, "_NEWTON_STEPS", 40)
    matrix = random_array((300, 20), density=0.2, format="csr", dtype=np.float32, rng=0)
    flags = planted(matrix[:, 0].toarray() > 0)
    expected = LogisticRegression(C=1 / rules._RIDGE, tol=1e-8).fit(matrix.toarray(), flags).coef_
    assert (
        pytest.approx(expected, abs=0.02)
        == rules._logistic_regressions(matrix, np.float32(flags)[:, None]).T
    )


def test_unknown_words_have_topics_from_their_own_texts(encoded):
    rows, truth = on_law([text.lower().replace(" ", "q ").replace(".", "q") for text in write()[0]])
    assert f1(fit(rows)[0].condition.holds(rows), truth) > 0.85
    assert not encoded


def test_each_text_column_has_its_own_topics():
    (questions, _), (answers, subjects) = write(), write(seed=1)
    table = {"question": questions, "answer": answers, "wrong": planted(subjects == "law")}
    rows = premise.load(pd.DataFrame(table), text=["question", "answer"], error="wrong")
    assert {str(each.condition).partition(":topic(")[0] for each in fit(rows)} >= {"answer"}


def test_no_topic_stands_in_for_a_category_and_a_useless_one_hides_none():
    texts, subjects = write()
    table = pd.DataFrame({"text": texts, "error": planted(subjects == "law")})
    given, useless = (
        [
            np.mean(subjects[each.rows] == "law")
            for each in fit(premise.load(table.assign(subject=s)))
        ]
        for s in (subjects, np.roll(subjects, 1))
    )
    assert max(given, default=0) < 0.5 < useless[0]


def test_the_encoder_gets_each_text_once_and_only_within_its_budget(encoded, monkeypatch):
    rows = as_rows(write()[0] * 2)
    fit(rows, may_encode=False)
    assert not encoded
    fit(rows)
    assert sorted(encoded) == sorted(set(rows.texts))
    encoded.clear()
    monkeypatch.setenv("PREMISE_ENCODER_TOKENS", "1000")
    fit(rows)
    assert not encoded
    monkeypatch.setenv("PREMISE_ENCODER_TOKENS", "lots")
    with pytest.raises(premise.InputError, match="PREMISE_ENCODER_TOKENS is 'lots'"):
        fit(rows)


@pytest.fixture
def embedded():
    """Texts whose subject is six words that have nothing in common, but for their embeddings."""
    random = np.random.default_rng(0)
    texts = [random.choice(FILLERS, 4) for _ in range(900)]
    truth = np.array([not {*text}.isdisjoint(FILLERS[::15]) for text in texts])
    vectors = random.normal(size=(900, 16)) + 2 * truth[:, None]
    table = {"prompt": list(map(" ".join, texts)), "embedding": vectors.round(3).tolist()}
    return pd.DataFrame(table | {"error": planted(truth)}), truth


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_users_embeddings_take_the_encoders_place(embedded, encoded, tmp_path, suffix):
    table, truth = embedded
    getattr(table, f"to_{suffix}")(path := tmp_path / f"rows.{suffix}", index=False)
    result = premise.explain(path, conditions=["topics"])
    assert "embedding (embedding)" in str(result.schema) and not encoded
    assert f1(result.patterns[0].cover(as_rows(table["prompt"].tolist())), truth) > 0.9


def test_ragged_embeddings_are_refused_and_missing_ones_are_not(embedded):
    table = embedded[0]
    table.at[5, "embedding"] = None
    assert fit(premise.load(table))
    table.at[5, "embedding"] = [0.5] * 12
    with pytest.raises(premise.InputError, match="--ignore embedding"):
        fit(premise.load(table))


@pytest.mark.parametrize("texts", [["", ""], ["w1 w2 ?", "3"], [" ".join(FILLERS)] * 100])
def test_too_little_text_gives_nothing(texts):
    assert fit(as_rows(texts)) == []
