import json

import pytest
import torch
import transformers
from PIL import Image

from premise import InputError
from premise.studies.vqa import answer_questions, answering, networks, read_questions

BLIP = "Salesforce/blip-vqa-base"
TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
QUESTIONS = [
    "Why?",
    "What color is the big round thing in the middle of this picture?",
    "Is it red?",
    "Who ate it?",
]


@pytest.fixture
def questions(pictures, records):
    (pictures / "dev.json").write_text(json.dumps(records + records[:1]))
    return read_questions(pictures / "dev.json")


@pytest.fixture(scope="module")
def tiny_blip(tmp_path_factory):
    """Random weights, large enough for every word and pixel to sway the answer."""
    torch.manual_seed(0)
    config = transformers.BlipConfig(
        text_config=TINY | {"encoder_hidden_size": 32, "vocab_size": 30524},
        vision_config=TINY | {"image_size": 32},
    )
    model = transformers.BlipForQuestionAnswering(config)
    for weights in model.parameters():
        if weights.dim() > 1:
            torch.nn.init.normal_(weights, std=0.6)
    processor = transformers.AutoProcessor.from_pretrained(BLIP, size={"height": 32, "width": 32})
    return saved(tmp_path_factory.mktemp("blip"), model, processor)


def saved(folder, *parts):
    for part in parts:
        part.save_pretrained(folder)
    return folder


def generate_alone(network, image, question):
    inputs = network.processor(images=image, text=question, return_tensors="pt")
    tokens = network.model.generate(**inputs.to(network.model.device), max_new_tokens=20)
    return network.processor.decode(tokens[0], skip_special_tokens=True)


@pytest.mark.parametrize("packed", [4000, 1])
def test_batches_answer_as_generate_does_alone(tiny_blip, pictures, monkeypatch, packed):
    monkeypatch.setattr(networks, "_MAX_PACKED_CHARACTERS", packed)
    network = networks.load_network(tiny_blip)
    images = [Image.open(pictures / name).convert("RGB") for name in ("red.png", "blue.png")]
    alone = [generate_alone(network, image, text) for image in images for text in QUESTIONS]
    assert len(set(alone)) > len(QUESTIONS)  # or a mix-up could pass unseen
    assert network.answer((image, QUESTIONS) for image in images) == alone


def test_vilt_answers_with_its_labels(tmp_path, pictures):
    torch.manual_seed(0)
    labels = {index: f"answer {index}" for index in range(200)}
    config = transformers.ViltConfig(**TINY, id2label=labels, initializer_range=0.5)
    processor = transformers.ViltProcessor(
        transformers.ViltImageProcessorPil(size={"shortest_edge": 64}),
        transformers.AutoTokenizer.from_pretrained(BLIP),
    )
    model = transformers.ViltForQuestionAnswering(config).eval()
    image = Image.open(pictures / "red.png").convert("RGB")
    logits = [model(**processor(image, text, return_tensors="pt")).logits for text in QUESTIONS]
    alone = [labels[int(each.argmax())] for each in logits]
    assert len(set(alone)) > 1
    network = networks.load_network(saved(tmp_path / "vilt", model, processor))
    assert network.answer([(image, QUESTIONS)]) == alone


def test_a_stopped_run_goes_on_and_sees_each_image_once(
    tiny_blip, questions, tmp_path, monkeypatch
):
    monkeypatch.setattr(answering, "_IMAGES_PER_CHECKPOINT", 1)
    whole = answer_questions(questions, tiny_blip)
    encode, seen = networks.Blip.encode_image, []

    def stop_at_the_third(network, image):
        seen.append(image.getpixel((48, 48)))
        if len(seen) == 3:
            raise KeyboardInterrupt
        return encode(network, image)

    monkeypatch.setattr(networks.Blip, "encode_image", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        answer_questions(questions, tiny_blip, checkpoints=tmp_path / "kept")
    assert answer_questions(questions, tiny_blip, checkpoints=tmp_path / "kept").equals(whole)
    assert seen == [(255, 0, 0), (0, 128, 0), (0, 0, 255), (0, 0, 255)]
    assert whole["prediction"].iloc[-1] == whole["prediction"][0] != whole["prediction"][3]

    next((tmp_path / "kept").rglob("*.json")).write_text("")
    assert answer_questions(questions, tiny_blip, checkpoints=tmp_path / "kept").equals(whole)


def test_kept_answers_are_not_used_for_other_weights(tiny_blip, questions, tmp_path):
    network = networks.load_network(tiny_blip)
    options = {"checkpoints": tmp_path / "kept", "max_images": 1}
    folder = saved(tmp_path / "model", network.model, network.processor)
    before = answer_questions(questions, folder, **options)
    network.model.vision_model.post_layernorm.weight.data.neg_()
    after = answer_questions(questions, saved(folder, network.model), **options)
    assert len(before) == 4
    assert not before["prediction"].equals(after["prediction"])


def test_other_models_are_refused(questions, tmp_path):
    transformers.BertConfig(architectures=["BertModel"]).save_pretrained(tmp_path / "bert")
    with pytest.raises(InputError, match="is a BertModel; give a BlipForQuestionAnswering"):
        answer_questions(questions, tmp_path / "bert")
    with pytest.raises(InputError, match="cannot load the model"):
        answer_questions(questions, tmp_path / "absent")
