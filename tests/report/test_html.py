"""The report in a real browser."""

import shutil
from dataclasses import replace

import pytest

import premise
from premise.core.pattern import HeldOut

MARKUP = "</script><script>document.title='ran'</script><b>bold</b>"


@pytest.fixture(scope="module")
def result():
    texts = [f"How many {n} {MARKUP}" for n in range(9)] + [f"show what {n}" for n in range(100)]
    texts += ["why NA 007 =1+1"] * 11
    errors = [n < 8 or 9 <= n < 19 or n > 113 for n in range(120)]
    dataset = premise.load({"text": texts, "error": errors}, lowercase=True)
    clauses = [["how"], ["many"]], [["why", MARKUP]], [["what"]]
    found = premise.Result.from_clauses(dataset, clauses, miner="test")
    held_out = HeldOut(n_errors=7, n_correct=1, p_value=0.002)
    first = replace(found.patterns[0], gain_bits=12.5, clause_bits=(3.0, 9.0), held_out=held_out)
    return replace(found, patterns=(first, *found.patterns[1:]))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, which must then neither fail nor fetch anything."""
    page, path, trouble = browser.new_page(), tmp_path / "report.html", []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))

    def show(html):
        path.write_text(html, "utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not trouble


def ranks(page):
    return page.locator(
        "#patterns > tbody:visible > tr:first-child > td:first-child"
    ).all_inner_texts()


def test_figures_chart_and_details(show, result):
    page = show(result.to_html())
    assert page.inner_text("#base-rate") == "20.0%"
    assert page.inner_text("#coverage") == "58.3% in 16.7% of rows"
    assert page.locator("#pattern-1 > tr:first-child > td").all_inner_texts() == [
        *["1", "how & many", "9", "88.9%", "56.5% – 98.0%", "4.44×", "+6.2", "12.5"],
        *[f"{result.patterns[0].p_value:.0e}", "confirmed"],
    ]
    track, dot = (page.locator(f".plot {part}").first.bounding_box() for part in (".track", ".dot"))
    position = (dot["x"] + dot["width"] / 2 - track["x"]) / track["width"]
    assert position == pytest.approx(8 / 9, abs=0.01)

    assert not page.is_visible("#pattern-1 .detail")
    page.click("[data-opens=pattern-1]")
    assert page.is_visible("#pattern-1 .detail")
    assert page.locator("#pattern-1 .part .number").all_inner_texts() == ["3.0", "9.0"]
    assert page.inner_text("#pattern-1 .held-out") == "7 wrong, 1 right; p 0.002"
    assert page.locator("#pattern-1 .examples.error li").count() == 5
    assert page.inner_text("#pattern-1 .examples.correct .text") == f"How many 8 {MARKUP}"
    assert page.locator("#pattern-1 .examples.correct mark").all_inner_texts() == ["How", "many"]
    page.click("#pattern-2 .pattern button")
    assert page.inner_text("#pattern-2 .examples.error .text") == "why NA 007 =1+1"
    assert page.locator("#pattern-2 .pattern .token").all_inner_texts() == ["why", MARKUP]
    assert page.title() == "Where the model errs"


def test_sorting_and_filtering(show, result):
    page = show(result.to_html())
    page.click("th:has-text('Rows') button")
    assert ranks(page) == ["3", "2", "1"]  # as numbers: 100, 11, 9
    page.click("th:has-text('Rows') button")
    assert ranks(page) == ["1", "2", "3"]
    page.click("th:has-text('Pattern') button")
    assert ranks(page) == ["2", "1", "3"]
    page.fill("input", "WH")
    assert ranks(page) == ["2", "3"]
    page.select_option("select", "correct")
    assert (ranks(page), page.inner_text("output")) == (["3"], "1 of 3 shown")


def test_the_notebook_frame_works_on_its_own(show, result):
    frame = show(result._repr_html_()).frame_locator("iframe")
    frame.locator("#pattern-3 .pattern button").click()
    assert frame.locator("#pattern-3 mark").first.inner_text() == "what"


def test_groups_are_called_by_their_names():
    dataset = premise.load({"<old>": ["a"] * 9, "new": ["b"] * 9}, groups=["<old>", "new"])
    result = premise.Result.from_clauses(dataset, [[["a"]], [["b"]]], miner="test")
    assert "Typical of &lt;old&gt;" in result.to_html()
    assert "<old>" not in result.to_html()
    assert "Typical of new" in str(result)
    assert result.to_frame()["group"].tolist() == ["<old>", "new"]


def test_without_patterns_the_report_says_so_and_shows_some_rows(show, result):
    page = show(replace(result, patterns=()).to_html())
    assert "No pattern found" in page.inner_text("main")
    assert [page.locator(f".sample .{side} li").count() for side in ("error", "correct")] == [5, 5]


def test_without_rows_the_report_says_so(result):
    assert "there are no examples" in replace(result, dataset=None).to_html()
