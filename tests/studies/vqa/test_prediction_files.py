import json

import pytest

from premise import InputError
from premise.studies.vqa import flag_errors, read_visual7w, read_vqa_v2

VQA_V2 = {
    "predictions": [{"question_id": "71", "answer": "Two"}, {"question_id": 70.0, "answer": "cat"}],
    "questions": {
        "data_subtype": "val2014",
        "questions": [
            {"question_id": 70 + index, "image_id": 7, "question": text}
            for index, text in enumerate(["What sleeps?", "How many paws show?", "Is it day?"])
        ],
    },
    "annotations": {
        "annotations": [
            {
                "question_id": 70 + index,
                "answer_type": kind,
                "answers": [{"answer": each, "answer_confidence": "yes"} for each in answers],
            }
            for index, (kind, answers) in enumerate(
                [("other", ["dog"] * 10), ("number", ["3"] * 8 + ["2"] * 2)]
            )
        ]
    },
}
VISUAL7W = {
    "predictions": [
        {"qa_id": 1, "candidates": [{"answer": "A kite."}, {"answer": "A bird."}]},
        {"qa_id": 2, "candidates": [{"answer": 905}]},
    ],
    "questions": {
        "images": [
            {
                "image_id": 4,
                "split": "val",
                "qa_pairs": [
                    {"qa_id": 1, "question": "What flies?", "answer": "A bird.", "type": "what"},
                    {"qa_id": 2, "question": "Which is red?", "answer": 905, "type": "which"},
                ],
            }
        ]
    },
}


def written(folder, documents):
    for name, document in documents.items():
        (folder / f"{name}.json").write_text(json.dumps(document), "utf-8-sig")
    return {name: folder / f"{name}.json" for name in documents}


def test_vqa_v2_is_joined_by_id_and_may_be_a_subset(tmp_path):
    flags = flag_errors(read_vqa_v2(**written(tmp_path, VQA_V2)))
    assert flags[["question", "answer", "answer_type", "score", "error"]].to_numpy().tolist() == [
        ["How many paws show?", "3", "number", 0.6, False],
        ["What sleeps?", "dog", "other", 0, True],
    ]


def test_visual7w_takes_the_first_candidate_be_it_text_or_a_box(tmp_path):
    flags = flag_errors(read_visual7w(**written(tmp_path, VISUAL7W)), exact=True)
    assert flags[["split", "question", "prediction", "error"]].to_numpy().tolist() == [
        ["val", "What flies?", "A kite.", True],
        ["val", "Which is red?", "905", False],
    ]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([], "has no predictions"),
        ({"70": "cat"}, "its shape differs"),
        (VISUAL7W["predictions"], "the key 'question_id' is missing"),
        ([{"question_id": 70, "answer": "a"}] * 2, "question 70 twice"),
        ([{"question_id": 9, "answer": "a"}], "question 9, which .*questions.json lacks"),
        ([{"question_id": 72, "answer": "a"}], "question 72, which .*annotations.json lacks"),
        ([{"question_id": 70, "answer": None}], "question 70 is None"),
    ],
)
def test_bad_predictions_are_refused_by_name(tmp_path, predictions, message):
    with pytest.raises(InputError, match=f"predictions.json.*{message}"):
        read_vqa_v2(**written(tmp_path, VQA_V2 | {"predictions": predictions}))


def test_swapped_files_are_refused(tmp_path):
    files = written(tmp_path, VQA_V2)
    with pytest.raises(InputError, match=r"annotations\.json should hold .*'questions' is missing"):
        read_vqa_v2(files["predictions"], files["annotations"], files["questions"])
