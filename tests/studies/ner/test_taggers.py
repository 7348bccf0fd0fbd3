from itertools import product

import numpy as np
import pytest
import torch
import transformers

from premise.errors import InputError
from premise.studies.ner.bilstm import BiLstm
from premise.studies.ner.crf import Crf
from premise.studies.ner.readers import Sentence
from premise.studies.ner.tagger import predict
from premise.studies.ner.tags import to_iobes
from premise.studies.ner.transformer import Transformer
from premise.studies.ner.vectors import embed, load_vectors, save_vectors

TAGS = ["O", "B-A", "I-A", "E-A", "S-A"]
TRAINING = {"epochs": 30, "learning_rate": 0.02, "batch_size": 4}
SENTENCES = [
    Sentence(tuple(tokens.split()), tuple(tags.split()))
    for tokens, tags in [
        ("Ada Quill left", "B-PER I-PER O"),
        ("Bo Ada met Danish Bo", "B-PER B-PER O B-MISC B-PER"),
        ("left", "O"),
        ("Danish met Ada van Quill", "B-MISC O B-PER I-PER I-PER"),
    ]
]
TEXTS = [one.tokens for one in SENTENCES]


def path_scores(crf, emissions):
    """The slow twin: every well-formed path, scored one by one."""
    scores = {}
    for path in product(range(len(TAGS)), repeat=len(emissions)):
        tags = tuple(TAGS[tag] for tag in path)
        if to_iobes(tags) == tags:
            moves = crf.transitions[[0, *path], [*path, 0]].sum()
            scores[path] = moves + emissions[range(len(path)), path].sum()
    return scores


@pytest.mark.parametrize("scale", [1, 8])
@torch.no_grad()
def test_the_crf_agrees_with_enumeration(scale):
    torch.manual_seed(scale)
    crf = Crf(TAGS)
    crf.transitions.normal_()
    emissions, lengths = scale * torch.randn(4, 3, len(TAGS)), torch.tensor([4, 1, 3])
    allowed = torch.rand(4, 3, len(TAGS)) < 0.6
    allowed[:, :, 0] = True
    paths, bests = crf.decode(emissions, lengths)
    totals, losses = crf.log_partition(emissions, lengths), crf.loss(emissions, allowed, lengths)
    for row, length in enumerate(lengths):
        scores = path_scores(crf, emissions[:length, row])
        kept = [scores[path] for path in scores if allowed[range(length), row, path].all()]
        total = torch.stack(list(scores.values())).logsumexp(0)
        assert tuple(paths[:length, row].tolist()) == max(scores, key=scores.get)
        expected = [max(scores.values()), total, total - torch.stack(kept).logsumexp(0)]
        found = [bests[row], totals[row], losses[row]]
        np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.fixture(scope="module")
def untrained():
    words = sorted({word for text in TEXTS for word in text})
    matrix = np.random.default_rng(0).normal(size=(len(words), 8)).astype(np.float32)
    vectors = dict(zip(words, matrix, strict=True))
    return BiLstm.untrained(SENTENCES, vectors, seed=0, word_size=16, filters=8, hidden_size=16)


@pytest.fixture(scope="module")
def tagger(untrained):
    return untrained.trained(SENTENCES * 2, ["PER", "MISC"], seed=0, **TRAINING)


def test_the_bilstm_learns_and_survives_saving(tagger, tmp_path):
    tagger.save(tmp_path / "model.safetensors")
    loaded = BiLstm.load(tmp_path / "model.safetensors", tagger.vectors)
    assert loaded.tag([*TEXTS, ()]) == [*(one.tags for one in SENTENCES), ()]
    assert loaded.confidence(TEXTS).tolist() == tagger.confidence(TEXTS).tolist()


def test_padding_changes_nothing(untrained):
    alone = [untrained.confidence([text])[0] for text in TEXTS]
    np.testing.assert_allclose(untrained.confidence(TEXTS), alone, atol=1e-5)


def test_training_follows_its_seed_and_leaves_the_original(untrained):
    before, brief = untrained.confidence(TEXTS).tolist(), TRAINING | {"epochs": 2}
    first, again, other = (
        untrained.trained(SENTENCES, ["PER", "MISC"], seed=seed, **brief).confidence(TEXTS).tolist()
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert untrained.confidence(TEXTS).tolist() == before


def test_a_type_that_the_target_does_not_mark_is_not_unlearnt(tagger):
    unmarked = [
        Sentence(tokens, tuple(t.replace("B-MISC", "O") for t in tags))
        for tokens, tags in SENTENCES
    ]
    kept = tagger.trained(unmarked, ["PER"], seed=0, **TRAINING)
    lost = tagger.trained(unmarked, ["PER", "MISC"], seed=0, **TRAINING)
    assert (kept.tag(TEXTS)[3][0], lost.tag(TEXTS)[3][0]) == ("B-MISC", "O")


def test_a_type_that_the_tagger_lacks_is_refused(tagger):
    with pytest.raises(InputError, match="lead to LOC, but the tagger finds only MISC, PER"):
        predict(tagger, SENTENCES, ["LOC", "PER"])


def test_vectors_from_a_glove_file_fall_back_to_lower_case(tmp_path):
    (tmp_path / "glove.txt").write_text("ada 1 2\nBo 3 4\nbo 5 6\n")
    save_vectors(embed(["Ada", "Bo", "é 1"], tmp_path / "glove.txt"), tmp_path / "v.npz")
    loaded = {word: vector.tolist() for word, vector in load_vectors(tmp_path / "v.npz").items()}
    assert loaded == {"Ada": [1, 2], "Bo": [3, 4], "é 1": [0, 0]}


def test_bert_tags_words_not_pieces_and_reads_past_its_window():
    bert = Transformer.load("dslim/bert-base-NER")
    assert bert.types == ["LOC", "MISC", "ORG", "PER"]
    text = ["Angela", "Merkel", "\u200b", "visited", "Ouagadougou", "."]
    assert bert.tag([[], text]) == [(), ("B-PER", "I-PER", "O", "O", "B-LOC", "O")]
    bert.tokenizer.model_max_length = 12
    assert bert.tag([["He", "lives", "in", "Paris", "."] * 5])[0][3::5] == ("B-LOC",) * 5


def test_a_model_without_a_tagging_head_is_refused(tmp_path):
    sizes = {"hidden_size": 4, "num_attention_heads": 1, "num_hidden_layers": 1}
    transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained("dslim/bert-base-NER").save_pretrained(tmp_path)
    with pytest.raises(InputError, match="no trained head"):
        Transformer.load(str(tmp_path))
