import numpy as np
import pytest

from premise import InputError
from premise.models.encoder import Encoder, fine_tune

TINY = "google/bert_uncased_L-2_H-128_A-2"
QUICK = {"learning_rate": 1e-3, "batch_size": 8}
COLOURS = ["red", "blue"] * 16
PAIRS = [("a thing " * (row % 5 + 1), f"it is {colour}") for row, colour in enumerate(COLOURS)]
TARGETS = np.arange(32) % 2


def test_learns_from_the_second_text_and_survives_saving(tmp_path):
    encoder = fine_tune(TINY, PAIRS, TARGETS, labels=["red", "blue", "absent"], epochs=6, **QUICK)
    assert encoder.predict(PAIRS) == COLOURS
    encoder.save(tmp_path)
    loaded = Encoder.load(tmp_path)
    assert loaded.labels == ["red", "blue", "absent"]
    np.testing.assert_allclose(loaded.logits(PAIRS), encoder.logits(PAIRS), atol=1e-5)
    assert loaded.logits([]).shape == (0, 3)
    assert loaded.logits(["long " * 2000]).shape == (1, 3)


def test_regression():
    encoder = fine_tune(TINY, COLOURS, 2.0 * TARGETS - 1, labels=None, epochs=8, **QUICK)
    np.testing.assert_allclose(encoder.logits(["red", "blue"])[:, 0], [-1, 1], atol=0.3)


def test_the_seed_decides_the_result():
    first, again, other = (
        fine_tune(TINY, COLOURS, TARGETS, labels="ab", epochs=1, seed=seed).logits(["red"])
        for seed in (0, 0, 1)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_held_out_rows_that_contradict_the_training_stop_it_early():
    def margin(held_out):
        encoder = fine_tune(
            TINY, COLOURS, TARGETS, labels="ab", held_out=held_out, epochs=4, **QUICK
        )
        return float(np.diff(encoder.logits(["blue"]))[0, 0])

    assert margin((COLOURS, 1 - TARGETS)) < margin(None) / 2


def test_unusable_models_are_refused(tmp_path):
    with pytest.raises(InputError, match="no trained classification head"):
        Encoder.load(TINY)
    with pytest.raises(InputError, match="cannot load the model"):
        Encoder.load(tmp_path)
