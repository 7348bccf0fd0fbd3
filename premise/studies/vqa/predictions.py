"""Predictions that were made elsewhere, in the formats of VQA v2 and of the Visual7W toolkit."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd

from premise.errors import InputError
from premise.io.text import read_json
from premise.studies.vqa.questions import Source, as_answers


def read_vqa_v2(predictions: Source, questions: Source, annotations: Source) -> pd.DataFrame:
    """A row for each prediction, which may cover any part of the questions."""
    with _layout(predictions, 'a list of {"question_id", "answer"}'):
        given = _by_id(
            predictions, ((p["question_id"], p["answer"]) for p in read_json(predictions))
        )
    with _layout(questions, '{"questions": [{"question_id", "image_id", "question"}]}'):
        document = read_json(questions)
        asked = _by_id(
            questions,
            (
                (
                    each["question_id"],
                    _question(document.get("data_subtype"), each["image_id"], each),
                )
                for each in document["questions"]
            ),
        )
    with _layout(annotations, '{"annotations": [{"question_id", "answers"}]}'):
        right = _by_id(
            annotations,
            (
                (each["question_id"], _answers(each["answers"], each.get("answer_type")))
                for each in read_json(annotations)["annotations"]
            ),
        )
    return _join(predictions, given, [(questions, asked), (annotations, right)])


def read_visual7w(predictions: Source, questions: Source) -> pd.DataFrame:
    """A row for each prediction, with its first candidate. `questions` is the dataset.json."""
    with _layout(predictions, 'a list of {"qa_id", "candidates": [{"answer"}]}'):
        given = _by_id(
            predictions,
            ((p["qa_id"], p["candidates"][0]["answer"]) for p in read_json(predictions)),
        )
    with _layout(
        questions, '{"images": [{"image_id", "qa_pairs": [{"qa_id", "question", "answer"}]}]}'
    ):
        asked = _by_id(
            questions,
            (
                (
                    pair["qa_id"],
                    _question(image.get("split"), image["image_id"], pair)
                    | _answers(pair["answer"], pair.get("type")),
                )
                for image in read_json(questions)["images"]
                for pair in image["qa_pairs"]
            ),
        )
    return _join(predictions, given, [(questions, asked)])


def _question(split: str | None, image: Any, record: Mapping[str, Any]) -> dict[str, Any]:
    return {"split": split or "all", "image": str(image), "question": record["question"].strip()}


def _answers(answers: Any, kind: str | None) -> dict[str, Any]:
    return {"answers": as_answers(answers), "answer_type": kind or "", "rephrased": False}


@contextmanager
def _layout(path: Source, layout: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError) as error:
        fault = (
            f"the key {error} is missing" if isinstance(error, KeyError) else "its shape differs"
        )
        raise InputError(f"{path} should hold {layout}, but {fault}") from error


def _by_id(path: Source, pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """Ids are compared as text, since some programs write them as strings or as floats."""
    found = {}
    for number, value in pairs:
        key = str(number).removesuffix(".0")
        if key in found:
            raise InputError(f"{path} has the question {key} twice; keep one")
        found[key] = value
    return found


def _join(
    path: Source, given: Mapping[str, Any], files: list[tuple[Source, Mapping[str, Any]]]
) -> pd.DataFrame:
    if not given:
        raise InputError(f"{path} has no predictions")
    rows = []
    for number, answer in given.items():
        row = {"question_id": number}
        for other, records in files:
            if number not in records:
                raise InputError(
                    f"{path} answers the question {number}, which {other} lacks; "
                    "give the files of one split"
                )
            row |= records[number]
        if not row["answers"]:
            raise InputError(
                f"{files[-1][0]}: an answer to the question {number} is empty or not text"
            )
        if isinstance(answer, bool) or not isinstance(answer, str | int):
            raise InputError(
                f"{path}: the answer to the question {number} is {answer!r:.40}; give text"
            )
        rows.append(row | {"prediction": str(answer)})
    return pd.DataFrame(rows)
