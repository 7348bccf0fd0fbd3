import json

import pytest

from premise import InputError
from premise.studies.rda.corpora import (
    read_corpus,
    read_esnli,
    read_hotpotqa,
    read_sst2,
    read_strategyqa,
)


def question(name, answer, **more):
    return {
        "_id": name,
        "question": f"Question {name}?",
        "answer": answer,
        "context": [["Ada", ["Ada lives in Oslo.", " She is old."]], ["Bo", ["Bo is young."]]],
        "supporting_facts": [["Ada", 1], ["Bo", 0], ["Bo", 9]],
        **more,
    }


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_the_public_corpora_have_their_published_sizes(mirror):
    sst2 = read_sst2(mirror / "sst2_sentences" / "stsa.binary.train")
    names = "s1", "s2", "labels", "preproc1_expl_1"
    esnli = read_esnli(*(mirror / "esnli" / f"{name}.test" for name in names))
    strategyqa = read_strategyqa(mirror / "strategyqa" / "train.json")
    sizes = [(len(each), each["label"].nunique()) for each in (sst2, esnli, strategyqa)]
    assert sizes == [(6920, 2), (9824, 3), (2061, 2)]


def test_sst2_is_read_as_windows_saves_it(write):
    corpus = read_sst2(write("sst2", "\ufeff1 a fine film\r\n\r\n0\tdull \r\n"))
    assert corpus.to_dict("list") == {"text": ["a fine film", "dull"], "label": ["1", "0"]}


def test_a_sample_keeps_its_rows_together_and_is_always_the_same(write):
    path = write("sst2", "".join(f"{row % 2} {row}\n" for row in range(20)))
    sample, again = (read_corpus("sst2", [path], 7) for _ in range(2))
    assert len(sample) == 7 and sample.equals(again)
    assert [str(int(text) % 2) for text in sample["text"]] == list(sample["label"])


def test_hotpotqa_takes_decompositions_from_a_table_with_breaks_ids(write):
    questions = write("q.json", [question("a", "Yes"), question("b", "no"), question("c", "Oslo")])
    table = write("d.csv", "question_id,decomposition\nHOTPOT_train_a,return Ada ;return #1\n")
    with pytest.warns(UserWarning, match="1 questions .* have no decomposition"):
        corpus = read_hotpotqa(questions, table, task="yes_no")
    steps = "return Ada ;return #1"
    columns = {"decomposition": [steps], "facts": [f"{steps} She is old. Bo is young."]}
    assert corpus.to_dict("list") == {"text": ["Question a?"], "label": ["yes"], **columns}


def test_hotpotqas_other_questions_ask_which_paragraph_holds_the_answer(write):
    questions = [question("a", "yes"), question("c", "Oslo", decomposition=["Who?", "Where?"])]
    corpus = read_hotpotqa(write("q.json", questions), task="paragraphs")
    paragraphs = ["Ada lives in Oslo. She is old.", "Bo is young."]
    assert list(corpus["text"]) == [("Question c?", paragraph) for paragraph in paragraphs]
    assert list(corpus["label"]) == [True, False]
    assert list(corpus["decomposition"]) == ["Who? Where?"] * 2


@pytest.mark.parametrize(
    ("read", "contents", "message"),
    [
        (read_sst2, ["1 fine\nsentence\tlabel\n"], "line 2: expected 0 or 1"),
        (read_esnli, ["a\nb\n", "a\nb\n", "neutral\n", "a\nb\n"], "file2 has 1 lines"),
        (read_strategyqa, [[{"question": "Is it?"}]], r"questions\[0\]\['answer'\]"),
        (read_strategyqa, ['[{"question":'], "cut short"),
        (
            lambda path: read_hotpotqa(path, task="yes_no"),
            [[question("a", "yes")]],
            "with a decomposition .1 have none",
        ),
    ],
)
def test_a_damaged_corpus_is_named(write, read, contents, message):
    with pytest.raises(InputError, match=message):
        read(*(write(f"file{index}", content) for index, content in enumerate(contents)))
