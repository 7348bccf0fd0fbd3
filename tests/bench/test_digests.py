import inspect
import re
from pathlib import Path

import pytest

import premise
from premise.bench import digests
from premise.bench.digests import PACKAGE, code_digest, imported_files

ROOT = PACKAGE.parent
FILES = {
    "__init__": "from premise.api import mine\nfrom premise.result import Result",
    "api": "def mine():\n    from premise import search",
    "search": "from premise.words import split",
    "words": "if TYPE_CHECKING:\n    import premise.report",
    "result": "class Result:\n    def to_html(self):\n        import premise.report",
    "report": "",
}


@pytest.fixture
def used_by(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "PACKAGE", tmp_path)
    for name, code in FILES.items():
        (tmp_path / f"{name}.py").write_text(code)

    def used(code):
        (tmp_path / "job.py").write_text(code)
        return {path.stem for path in imported_files([tmp_path / "job.py"])} - {"job"}

    return used


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("import numpy", ""),
        ("from premise import mine", "api search words"),
        ("import premise\npremise.mine()", "api search words"),
        ("from premise import Result", "result"),
        ("from premise import Result\nfound.to_html()", "result report"),
        ("import premise as p", "__init__ api search words result"),
    ],
)
def test_imports_are_followed_through_functions_and_facades(used_by, code, used):
    assert used_by(code) == set(used.split())


def test_formats_and_logs_are_covered_though_nothing_imports_them():
    used = imported_files([PACKAGE / "tables" / "reading.py"])
    assert {*PACKAGE.glob("tables/formats/*.py"), *PACKAGE.glob("tables/logs/*.py")} <= used


@pytest.mark.parametrize("code", ["import premise.gone", "from premise import gone"])
def test_a_missing_module_is_an_error(used_by, code):
    with pytest.raises(ModuleNotFoundError, match=r"premise\.gone"):
        used_by(code)
    with pytest.raises(ModuleNotFoundError, match=r"premise\.gone"):
        code_digest("premise.gone")


@pytest.mark.parametrize(
    "file",
    ["baselines/tree.py", "workflow/scripts/run_miner.py", "workflow/scripts/train_tagger.py"],
)
def test_rivals_and_taggers_depend_on_no_report_and_not_on_our_search(file):
    used = imported_files([ROOT / file]) - {ROOT / file}
    assert not {path.relative_to(PACKAGE).parts[0] for path in used} & {"report", "mining"}


@pytest.mark.parametrize("miner", ["premise", "premise_label", "premise_explain"])
def test_our_miners_depend_on_our_search(miner):
    used = imported_files([ROOT / "baselines" / f"{miner}.py"])
    assert {PACKAGE / "mining" / "engine.py", PACKAGE / "conditions" / "classes.py"} <= used


@pytest.mark.parametrize("name", sorted({*premise.__all__} - {"__version__"}))
def test_each_public_name_leads_to_its_code(name, tmp_path):
    (job := tmp_path / "job.py").write_text(f"from premise import {name}")
    assert Path(inspect.getfile(getattr(premise, name))) in imported_files([job])


def test_every_rule_has_the_digest_of_its_own_script():
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    scripts = set(re.findall(r'scripts/(\w+)\.py"', rules))
    paired = set(re.findall(r'script_digest\("(\w+)"\),\s+script:\s+"\.\./scripts/\1\.py"', rules))
    # A miner's job holds its digest, and the other two only copy.
    assert scripts - paired == {"fetch", "snapshot"}
