import random

import pytest

import premise
from premise.report.document import Cell, Column, Document, Entry, Quoted, Section, Table
from premise.report.markdown import to_markdown

PIECES = [*"`|\\*_[]()<>!#&~-+.1 a\n", "``", "<b>", "&amp;", "![x](y)", "http://a.b", "@you"]


def inline_tokens(text):
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    return [token.children for token in parser.parse(text) if token.type == "inline"]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_comes_through_a_markdown_parser_as_text(seed):
    generator = random.Random(seed)
    for _ in range(60):
        text = "".join(generator.choices(PIECES, k=generator.randint(1, 6))) + "z"
        table = Table([Entry({Column(text): Cell(Quoted(text)), Column("b"): Cell(text)})])
        written = to_markdown(Document(text, [text, (Quoted(text),)], [Section(text, [table])]))
        found = inline_tokens(written)
        assert {token.type for run in found for token in run} <= {"text", "code_inline"}, written
        texts = ["".join(token.content for token in run).replace("\u200b", "") for run in found]
        assert texts == [" ".join(each.split()) for each in [*[text] * 5, "b", text, text]], written


def test_a_long_result_fits_a_comment_and_quotes_no_row(tmp_path):
    texts = [f"w{row % 900} secret" for row in range(1800)]
    dataset = premise.Dataset.from_texts(texts, [row % 2 for row in range(1800)])
    result = premise.Result.from_clauses(dataset, [[[f"w{n}"]] for n in range(900)], miner="test")
    text = result.to_markdown(tmp_path / "report.md")
    assert text == (tmp_path / "report.md").read_text("utf-8")
    assert text.count("And 425 more") == 2
    assert len(text) < 65_536 and "secret" not in text
