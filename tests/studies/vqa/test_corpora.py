import json

import datasets
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from premise import InputError
from premise.studies.vqa import read_questions


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)


def as_json(pictures, records):
    (pictures.parent / "dev.json").write_text(json.dumps(records))
    return {"source": pictures.parent / "dev.json", "images": pictures}


def as_csv_beside_the_images(pictures, records):
    table = pd.DataFrame(records).rename(columns={"question": "Frage", "image": "Image"})
    table.to_csv(pictures / "dev.csv", index=False, sep=";", encoding="utf-8-sig")
    return {"source": pictures / "dev.csv", "columns": {"question": "Frage"}}


def as_data_set(pictures, records):
    rows = [row | {"image": {"bytes": (pictures / row["image"]).read_bytes()}} for row in records]
    return datasets.Dataset.from_list(rows).cast_column("image", datasets.Image())


def as_saved_with_class_labels(pictures, records):
    data = as_data_set(pictures, records).class_encode_column("answer")
    datasets.DatasetDict(dev=data, other=data).save_to_disk(pictures.parent / "saved")
    return {"source": pictures.parent / "saved", "split": "dev"}


def as_hub_repository(pictures, records):
    folder = pictures.parent / "repository"
    as_data_set(pictures, records).to_parquet(folder / "data" / "test-00000-of-00001.parquet")
    return {"source": folder}


def as_parquet_file(pictures, records):
    as_data_set(pictures, records).to_parquet(pictures.parent / "dev.parquet")
    return {"source": pictures.parent / "dev.parquet"}


def as_image_folder(pictures, records):
    table = pd.DataFrame(records).rename(columns={"image": "file_name"})
    table.to_csv(pictures / "metadata.csv", index=False)
    return {"source": pictures}


@pytest.mark.parametrize(
    "save",
    [
        as_json,
        as_csv_beside_the_images,
        as_saved_with_class_labels,
        as_hub_repository,
        as_parquet_file,
        as_image_folder,
    ],
)
def test_every_source_gives_the_same_questions_and_each_image_once(pictures, records, save):
    questions = read_questions(**save(pictures, records))
    table = questions.table
    assert table["question"].tolist() == [row["question"] for row in records]
    assert table["answers"].tolist() == [[row["answer"]] for row in records]
    assert len(questions.images) == 3
    for digest, row in zip(table["image"], records, strict=True):
        with Image.open(pictures / row["image"]) as original:
            assert questions.open_image(digest).tobytes() == original.tobytes()


@pytest.mark.parametrize(
    ("cell", "answers"),
    [
        (0, ["0"]),
        (2.0, ["2"]),
        (False, ["no"]),
        ("None", ["None"]),
        (["a", "b"], ["a", "b"]),
        ("['a', 'b']", ["a", "b"]),
        ([{"answer": "a", "answer_id": 1}], ["a"]),
        ("['a' 'b']", ["a", "b"]),
        ({"answer": ["a", "b"], "answer_id": [1, 2]}, ["a", "b"]),
    ],
)
def test_answers_come_in_many_shapes(pictures, records, cell, answers):
    source = as_json(pictures, [records[0] | {"answer": cell}])
    assert read_questions(**source).table["answers"][0] == answers


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answer": None}, "column 'answer': empty"),
        ({"answer": []}, "column 'answer': empty"),
        ({"answer": "['a' 'b' ... 'z']"}, "column 'answer': empty, or not text"),
        ({"question": " "}, "column 'question': empty"),
        ({"image": "pink.png"}, "column 'image': cannot read the image.*pink.png"),
        ({"image": None}, "column 'image': cannot read the image"),
    ],
)
def test_a_bad_row_is_named(pictures, records, change, message):
    with pytest.raises(InputError, match=f"dev.json, index 1, {message}"):
        read_questions(**as_json(pictures, [records[0], records[1] | change]))


@pytest.mark.parametrize(
    ("save", "options", "message"),
    [
        (as_json, {"columns": {"text": "question"}}, "the key 'text'"),
        (as_json, {"columns": {"answer_type": "kind"}}, "no column 'kind'"),
        (as_json, {"split": "dev"}, "single table"),
        (as_json, {"source": "nobody/nothing"}, "cannot load the data set 'nobody/nothing'"),
        (as_saved_with_class_labels, {"split": "test"}, "choose of dev, other"),
    ],
)
def test_bad_options_are_refused(pictures, records, save, options, message):
    with pytest.raises(InputError, match=message):
        read_questions(**save(pictures, records) | options)


def test_broken_and_deep_images_are_refused(pictures, records):
    (pictures / "red.png").write_bytes((pictures / "red.png").read_bytes()[:200])
    Image.fromarray(np.full((8, 8), 4000, np.uint16)).save(pictures / "green.png")
    questions = read_questions(**as_json(pictures, records))
    red, green, _ = questions.images
    with pytest.raises(InputError, match=r"index 0.*not a whole image"):
        questions.open_image(red)
    with pytest.raises(InputError, match=r"index 3.*over 8 bits"):
        questions.open_image(green)
