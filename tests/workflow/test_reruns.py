import pytest


@pytest.mark.slow
def test_an_edit_schedules_the_jobs_that_use_the_module(clone):
    def jobs_after_editing(module):
        path = clone.folder / "premise" / module
        original = path.read_text()
        path.write_text(f"{original}# edited\n")
        jobs = clone.jobs_to_run("--configfile test.yaml")
        path.write_text(original)
        return {job for job in jobs if job.startswith("benchmark/length/")}

    sweep = {"experiments": ["length"], "corpus": "lee", "length": {"values": [2]}}
    clone.snakemake({"benchmark": {**sweep, "repetitions": 1, "only": ["tree", "premise"]}})
    ours, rival = "benchmark/length/premise.log", "benchmark/length/tree.log"
    assert jobs_after_editing("core/tokenizer.py") == {ours, rival}
    assert jobs_after_editing("mining/paper/search.py") == {ours}
    assert jobs_after_editing("report/view.py") == set()
