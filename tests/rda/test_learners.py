import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from premise import InputError, rda

TINY_ENCODER = "google/bert_uncased_L-2_H-128_A-2"


@pytest.fixture(scope="module")
def easy():
    labels = np.random.default_rng(0).integers(2, size=150)
    return [
        f"{['bad', 'good'][label]} w{row % 12} v{row // 12}" for row, label in enumerate(labels)
    ], labels


def test_the_default_learner_sees_what_the_texts_of_a_pair_share():
    generator = np.random.default_rng(0)
    labels = generator.integers(2, size=300)
    words = [["".join(generator.choice(list("abcdefgh"), 4)) for _ in range(5)] for _ in labels]
    pairs = [(row[:4], [row[4 * label]]) for row, label in zip(words, labels, strict=True)]
    assert rda.codelength(pairs, labels).curve[-1] < 0.3
    assert rda.codelength([first + second for first, second in pairs], labels).curve[-1] > 0.6


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(TfidfVectorizer(), LogisticRegression()),
        MultinomialNB(),
        GaussianNB(),
        LinearSVC(),
        DecisionTreeClassifier(),
        OutputCodeClassifier(MultinomialNB(), code_size=4),
    ],
    ids=["text", "not negative", "dense", "margins", "32-bit", "classes only"],
)
def test_any_estimator_learns(easy, estimator):
    assert rda.codelength(*easy, learner=estimator).curve[-1] < 0.3
    assert not hasattr(estimator, "classes_")


def test_an_estimator_takes_the_seed(world):
    tree = DecisionTreeClassifier(splitter="random")
    first, again = (rda.codelength(world.texts[:90], world.labels[:90], learner=tree) for _ in "12")
    assert first.bits == again.bits


def test_a_regressor_learns_quantities(easy):
    texts, labels = easy
    values = 10 * labels + np.random.default_rng(0).normal(size=150)
    assert rda.codelength(texts, values, learner=Ridge(), regression=True).curve[-1] < 3.2


class Constant:
    def __init__(self, scores):
        self.scores = lambda rows, labels, new_rows, **_: scores(len(new_rows))


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (Ridge(), "use a classifier"),
        (LogisticRegression, "scikit-learn estimator such as"),
        ("bert", "EncoderLearner"),
        (LogisticRegression(C=-1), "cannot be fitted to 58 rows"),
        (KNeighborsClassifier(100), "cannot be fitted to 58 rows"),
        (Constant(lambda n: np.zeros((n, 2))), "must be .candidates"),
        (Constant(lambda n: np.full((1, n, 2), np.nan)), "not finite"),
    ],
)
def test_an_unfit_learner_is_named(easy, learner, message):
    with pytest.raises(InputError, match=message):
        rda.codelength(*easy, learner=learner)


def test_an_encoder_refuses_impossible_settings():
    with pytest.raises(InputError, match="above zero"):
        rda.EncoderLearner(TINY_ENCODER, epochs=0)


@pytest.mark.parametrize("regression", [False, True])
def test_an_encoder_learns_from_a_text_added_after_a_long_passage(easy, regression):
    pytest.importorskip("transformers")
    texts, labels = easy
    rows = [(["a"], ["b"] * 30, text.split()) for text in texts]
    learner = rda.EncoderLearner(
        TINY_ENCODER, learning_rates=[1e-7, 5e-4], batch_size=16, max_length=9 + regression
    )
    known = 2.0 * labels - 1 if regression else labels
    with pytest.warns(UserWarning, match="some rows are longer"):
        scores = learner.scores(
            rows[:96], known[:96], rows[96:], n_classes=None if regression else 2, seed=0
        )
    assert scores.shape == (2, 54, 1 if regression else 2)
    tuned = scores[1, :, -1]
    assert tuned[labels[96:] == 1].min() > tuned[labels[96:] == 0].max()
    assert np.ptp(scores[0, :, -1]) < np.ptp(tuned) / 3
