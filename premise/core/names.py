"""What a column's name says about it, in the words that people use for evals."""

import re

from premise.core.schema import Role

# Whole names, best first.
TEXT = ("text", "sentence", "question", "tweet", "review", "claim", "utterance")
TOKENS = ("tokens", "words")
PROMPT = ("input", "prompt", "instruction", "problem", "query", "inputs", "user_input")
ERROR = ("error", "is_error", "wrong", "misclassified")
CORRECT = ("correct", "is_correct")
PASSED = ("passed", "pass", "success", "resolved", "solved")
"""The outcome only of a table that has no other."""
GOLD = ("gold", "label", "gold_label", "true_label", "y_true", "target")
ANSWER = ("answer", "answers", "ground_truth", "reference", "labels")
PRED = ("pred", "prediction", "predicted", "predicted_label", "pred_label", "y_pred")
MODEL = ("model", "model_name", "model_id", "system", "checkpoint", "provider", "generator")
USUAL_NAMES = TEXT + TOKENS + PROMPT + ERROR + CORRECT + GOLD + ANSWER + PRED


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words within a name, by what they say that the column is.
_ID_WORDS = word_set(
    "id ids idx index uid uuid guid qid hash key path filepath url timestamp tstamp created unnamed"
)
_TRIAL_WORDS = word_set("trial epoch seed repeat repetition attempt rollout")
_SHARED_WORDS = word_set(
    "question task prompt problem item passage context conversation dialogue document article "
    "story image template"
)

_PROMPT_WORDS = word_set(
    "text sentence question prompt input instruction instructions problem query context contexts "
    "passage premise document article paragraph evidence title description story source options "
    "choices system hint hints goal starter"
)
HEADING_WORDS = word_set("title headline heading subject name")
MATERIAL_WORDS = word_set(
    "body abstract background history table schema rubric definition scenario persona post "
    "message review tweet claim utterance statement facts examples constraints chosen rejected "
    "doc docs excerpt knowledge lecture product"
)
"""Before any response, such a text is what the model was given. After one, it may be anything."""
RECORDING_WORDS = word_set("audio clip video wav speaker recording")
_INPUT_RECORDS = word_set(
    "task doc input inputs vars request instance question prompt item example"
)
_GOLD_WORDS = word_set(
    "gold golden gt gts expected reference references ref target truth groundtruth ideal canonical"
)
_ANSWER_WORDS = word_set("answer answers option choice label index letter")
_CLASS_WORDS = word_set("category class cluster group kind subject topic type version")
_FACET_WORDS = _CLASS_WORDS | word_set(
    "domain genre language lang locale level dataset subset split task file src model turn year "
    "length size count n num"
)
_EMBEDDING_WORDS = word_set("embedding embeddings embed emb vector vectors vec")
_SETTING_WORDS = word_set("difficulty complexity readability temperature config params settings")
_SETTING_ENDS = word_set("format limit budget effort mode period range threshold")
"""These mark a setting only at the end of a name: `time_limit`, but not `format_reward`."""
_FEATURE_WORDS = word_set("is has with uses needs requires contains max")
"""A name that begins with one of these is a feature of the input, as in `has_image`."""

PRED_WORDS = word_set("pred preds prediction predictions predicted guess")
_WRITTEN_WORDS = PRED_WORDS | word_set(
    "response responses resps completion completions output outputs generation generations "
    "generated continuation decoded reply translation sampled extracted parsed retrieved "
    "trajectory submission submitted actions observations called returned boxed stdout stderr "
    "got gen"
)
_EVENT_WORDS = word_set(
    "finish stop exit truncated refused refusal usage calls latency elapsed runtime blocked "
    "flagged escalated timed timeout exceeded attempted abstained crashed terminated retries "
    "confidence conf"
)
_MEASURE_WORDS = word_set(
    "reasoning thinking thought thoughts scratchpad cot prob probs proba probability logprob "
    "logprobs logit logits entropy perplexity likelihood loglikelihood ll"
)
"""These are the model's, unless the name is about the input: `reasoning_type`, `text_entropy`."""
_SPENDING_WORDS = word_set("time duration seconds secs ms cost price clock memory")
MODEL_WORDS = word_set("llm gpt chatgpt claude gemini llama mistral qwen assistant bot ai mt hyp")
EITHER_SIDE_WORDS = word_set(
    "answer solution summary hypothesis caption transcription code attempt ocr asr"
)
"""A text that the data set may bring, or the model may write."""
LENGTH_WORDS = word_set("length len tokens words chars")
STEP_WORDS = word_set("steps turns queries iterations attempts")

FAULT_WORDS = word_set("error errors failure exception fault traceback")
VERDICT_WORDS = FAULT_WORDS - {"fault"} | word_set(
    "correct correctness incorrect wrong misclassified fail failed pass passed success ok score "
    "scores reward verdict judge judgment judgement grader grading annotation annotations "
    "annotator annotators agreement preference winner justification critique metric metrics acc "
    "accuracy"
)
_COMPARING_WORDS = word_set("agreement agrees match matches equals similarity overlap")
_OUTCOME_RECORDS = word_set("feedback eval evals evaluation evaluations assertions")
REMARK_WORDS = word_set("comment comments note notes feedback explanation reason remarks severity")
_METRIC_WORDS = word_set(
    "f1 em exact match precision recall auc bleu chrf rouge rougel meteor comet bertscore mrr ndcg "
    "hit iou win similarity faithfulness relevance relevancy helpfulness coherence fluency "
    "groundedness ap mcc pearson spearman bleurt sari cider winrate wins solved resolved valid "
    "consistency factuality truthfulness adequacy wer cer ter mae mse rmse loss brier "
    "hallucination result results outcome substitutions insertions deletions advantage recip"
)
"""These name a metric only if the column is no text, since a `result` may be a response."""

_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+")
_STATUS = re.compile(r"((run|test|eval|task|job|execution|final|http|review) )?status( code)?")


def words_of(name: str) -> list[str]:
    """`info.isCorrect_v2` gives info, is, correct and v2."""
    return [word.lower() for word in _WORD.findall(name)]


def stems_of(name: str) -> list[str]:
    """The words of the last step of a path, without the numbers in `sentence1` or `output_2`."""
    steps = [step for step in name.split(".") if not step.lstrip("-").isdigit()] or [""]
    stems = (word if word == "f1" else word.rstrip("0123456789") for word in words_of(steps[-1]))
    return [stem for stem in stems if stem]


def text_rank(name: str) -> int | None:
    """Its place among the usual names for the main text."""
    usual, last = TEXT + TOKENS + PROMPT, name.rpartition(".")[2].strip().lower()
    return usual.index(last) if last in usual else None


def is_id(name: str) -> bool:
    return _ends_in(name, _ID_WORDS)


def is_date(name: str) -> bool:
    is_named = _has(name, word_set("date datetime day")) or _ends_in(name, word_set("at on"))
    return is_named and "per" not in stems_of(name)


def is_shared(name: str) -> bool:
    """Whether it is what several rows may be about."""
    return _has(name, _SHARED_WORDS)


def is_trial(name: str) -> bool:
    first, *rest = stems_of(name) or [""]
    return first in _TRIAL_WORDS and {*rest} <= _ID_WORDS | {"number"}


def is_prompt(name: str) -> bool:
    return _ends_in(name, _PROMPT_WORDS) or _has(name, frozenset(PROMPT))


def is_gold(name: str) -> bool:
    first, *rest = stems_of(name) or [""]
    if rest and first in ("correct", "incorrect", "wrong", "true", "best"):
        return rest[-1] in _ANSWER_WORDS
    return _has(name, _GOLD_WORDS)


def is_answer(name: str) -> bool:
    """Whether it is the gold answer or a prediction."""
    return (
        name.rpartition(".")[2].lower() in GOLD + ANSWER or is_gold(name) or _has(name, PRED_WORDS)
    )


def is_class(name: str) -> bool:
    return _ends_in(name, _CLASS_WORDS | {"label"})


def is_embedding(name: str) -> bool:
    """Other lists of numbers, such as logits, may give the outcome away."""
    return _has(name, _EMBEDDING_WORDS)


def is_facet(name: str) -> bool:
    """Whether it is a usual thing to break results down by."""
    return _ends_in(name, _FACET_WORDS)


def is_design(name: str) -> bool:
    """Whether whoever ran the eval chose its value."""
    return _has(name, _FACET_WORDS | _SETTING_WORDS | _SETTING_ENDS)


def is_of_a_model(name: str) -> bool:
    """Whether it is named after the model that made it. A column `llm` only names the model."""
    return _has(name, MODEL_WORDS) and stems_of(name) not in (["llm"], ["llm", "name"])


def is_about_length(name: str) -> bool:
    """Whether it says how long the model went on, or why it ended."""
    return _has(name, word_set("finish stop exit truncated retries") | LENGTH_WORDS | STEP_WORDS)


def is_fault(name: str) -> bool:
    """Whether it may hold the message of a request that failed."""
    words = [word for word in words_of(name) if word not in ("message", "msg", "code")]
    return not FAULT_WORDS.isdisjoint(words[-1:]) or "".join(words) in ("timeout", "timedout")


def is_status(name: str) -> bool:
    """Whether it says how a run ended, unlike `marital_status`."""
    return _STATUS.fullmatch(" ".join(stems_of(name))) is not None


def is_of_judging(name: str) -> bool:
    return _has(name, word_set("judge judgment judgement grader grading scorer scoring evaluator"))


def is_judge(name: str) -> bool:
    """Whether it says who judged."""
    stems = [stem for stem in stems_of(name) if stem not in ("name", "model", "id")]
    return stems in (["judge"], ["annotator"], ["grader"], ["evaluator"])


def usual_role(name: str, is_text: bool = False) -> Role | None:
    """The outermost step of the path that says anything decides: `judge.prompt` is no input.

    Tools keep their judges' marks among a run's outputs, and its response among a judge's inputs.
    """
    *records, last = name.split(".")
    if (records, last) == (["inputs"], "response"):
        return "response"
    outer = next(filter(None, map(_role_of_record, records)), None)
    if outer == "response":
        inner = name.partition(".")[2]
        return "outcome" if usual_role(inner, is_text) == "outcome" else outer
    first, *rest = stems = stems_of(last) or [""]
    if is_text and first == "correct" and rest and not (outer or {*rest} & REMARK_WORDS):
        return "input"
    if role := outer or _role_of_step(last):
        return role
    if records[:1] in (["result"], ["run"]) and (last == "text" or _has(last, LENGTH_WORDS)):
        return "response"
    if is_text and first == "model" and rest:
        return "response"
    is_mark = _has(last, _METRIC_WORDS) or is_status(last)
    if is_mark and (not is_text or _ends_in(last, REMARK_WORDS)):
        return "outcome"
    if rest == ["text"] and first in MODEL_WORDS | EITHER_SIDE_WORDS:
        return None  # `answer_text` says no more than `answer`
    is_count = {*stems} & (LENGTH_WORDS | STEP_WORDS | EITHER_SIDE_WORDS)
    if is_count and not _has(last, _PROMPT_WORDS | {"src"}) and not _ends_in(last, _CLASS_WORDS):
        return None  # the other columns show whose steps or tokens it counts
    return "input" if _has(last, _PROMPT_WORDS | _FACET_WORDS) or first in _FEATURE_WORDS else None


def _role_of_record(record: str) -> Role | None:
    if record.lower() in _INPUT_RECORDS:
        return "input"
    is_marks = record.lower() in _OUTCOME_RECORDS or stems_of(record)[1:] == ["results"]
    return "outcome" if is_marks else _role_of_step(record)


def _role_of_step(step: str) -> Role | None:
    step = re.split("[_ ]for[_ ]", step)[0]  # `subset_for_metrics` is a subset
    first, *rest = stems = stems_of(step) or [""]
    is_setting = _has(step, _SETTING_WORDS) or _ends_in(step, _SETTING_ENDS) or first == "max"
    if is_setting and not {*stems} & {*CORRECT, *ERROR, "valid"}:
        return "input"
    if is_gold(step) and first not in _MEASURE_WORDS:  # the model gives gold its likelihood
        is_compared = _has(step, _COMPARING_WORDS) or _ends_in(step, VERDICT_WORDS)
        return "outcome" if is_compared else "input"
    if first == "model" and _ends_in(step, _ANSWER_WORDS - {"index"} | {"score", "scores"}):
        return "response"
    if _has(step, VERDICT_WORDS):
        return "outcome"
    counts_tokens = rest[-1:] == ["tokens"] and first in ("total", "new")
    if counts_tokens or _has(step, _WRITTEN_WORDS | _EVENT_WORDS):
        return "response"
    if not _has(step, _MEASURE_WORDS | _SPENDING_WORDS):
        return None
    subjects = RECORDING_WORDS if _has(step, _SPENDING_WORDS) else _PROMPT_WORDS - {"system"}
    return (
        "input" if first in subjects or _ends_in(step, _FACET_WORDS - LENGTH_WORDS) else "response"
    )


def _has(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(stems_of(name))


def _ends_in(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(stems_of(name)[-1:])
