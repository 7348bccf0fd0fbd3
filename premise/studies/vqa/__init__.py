"""Error flags for visual question answering, from a model or from its predictions."""

from premise.studies.vqa.answering import answer_questions
from premise.studies.vqa.corpora import read_questions, read_visual7w, read_vqa_v2
from premise.studies.vqa.scoring import flag_errors

__all__ = ["answer_questions", "flag_errors", "read_questions", "read_visual7w", "read_vqa_v2"]
