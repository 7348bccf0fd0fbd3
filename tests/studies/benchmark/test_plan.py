import pytest

from premise import InputError


def repetitions(job):
    return {case["value"]: case["repetitions"] for case in job["cases"]}


def test_the_defaults_are_the_papers_sweeps(plan_of):
    jobs = plan_of({}).jobs
    assert repetitions(jobs["length", "tree"]) == dict.fromkeys(range(1, 9), 10)
    assert repetitions(jobs["label_noise", "tree"]) == dict.fromkeys([0, 0.05, 0.1, 0.15, 0.2], 10)
    for name in ("shift", "clauses"):
        assert repetitions(jobs[name, "tree"]) == dict.fromkeys([0.6, 0.7, 0.8, 0.9, 1], 10)


def test_the_narrowest_limit_on_repetitions_wins(plan_of):
    limits = {"all": 3, "shift": 2, "shift/1": 0, "shuffled/ner": 500}
    jobs = plan_of(
        {"shift": {"values": [0.5, 1.0]}, "miners": {"tree": {"repetitions": limits}}}
    ).jobs
    assert repetitions(jobs["shift", "tree"]) == {0.5: 2}
    assert repetitions(jobs["shuffled", "tree"]) == {"visual7w": 3, "lxmert": 3, "ner": 200}
    assert repetitions(jobs["shift", "grab"]) == {0.5: 10, 1: 10}


def test_a_miner_has_no_job_where_it_has_no_run(plan_of):
    jobs = plan_of({"miners": {"tree": {"repetitions": {"all": 0, "shift": 1}}}}).jobs
    assert [experiment for experiment, miner in jobs if miner == "tree"] == ["shift"]


def test_a_wrapper_takes_part_once_its_program_is_named(plan_of):
    assert "grab_original" not in plan_of({}).miners
    entry = {"options": {"command": "x {input} {output}"}}
    assert ("shift", "grab_original") in plan_of({"miners": {"grab_original": entry}}).jobs


def test_planted_options_apply_only_where_patterns_were_planted(plan_of):
    entry = {"options": {"depth": 3}, "planted_options": {"top_k": 12}}
    jobs = plan_of({"miners": {"subgroup": entry}}).jobs
    assert jobs["natural", "subgroup"]["options"] == {"depth": 3, "top_k": 12}
    assert jobs["shuffled", "subgroup"]["options"] == {"depth": 3}


def test_one_miner_takes_part_at_two_settings(plan_of):
    entry = {"miner": "tree", "label": "Stump", "options": {"max_depth": 1}}
    plan = plan_of({"miners": {"stump": entry}})
    stump, tree = plan.jobs["shift", "stump"], plan.jobs["shift", "tree"]
    assert (stump["base"], stump["options"], tree["options"]) == ("tree", {"max_depth": 1}, {})
    assert [plan.miners[name].label for name in ("stump", "tree")] == ["Stump", "Decision tree"]


def test_a_figure_of_chosen_miners_has_a_name_of_its_own(plan_of):
    figures = plan_of(
        {"figures": {"two": {"like": "growth", "miners": ["tree", "grab"]}}}
    ).figures()
    assert figures["two"] == (figures["growth"][0], ["tree", "grab"])
    assert "premise" in figures["growth"][1]


def test_one_miners_settings_change_no_other_job(plan_of, tmp_path):
    (tmp_path / "new.py").write_text("def mine(task): return []")
    miners = {"tree": {"timeout_seconds": 1}, "other": {"command": "x {input} {output}"}}
    before, after = plan_of({}).jobs, plan_of({"miners": miners, "folders": [str(tmp_path)]}).jobs
    assert {miner for (_, miner), job in after.items() if job != before.get((_, miner))} == {
        *("tree", "other", "new")
    }


@pytest.mark.parametrize(
    ("benchmark", "named"),
    [
        ({"miners": {"tre": {}}}, "no miner 'tre'"),
        ({"only": ["tre"]}, "no miner 'tre'"),
        ({"miners": {"tree": {"options": {"max_dept": 3}}}}, "max_dept"),
        ({"miners": {"tree": {"planted_options": {"max_dept": 3}}}}, "max_dept"),
        ({"only": ["grab"], "miners": {"tree": {"options": {"max_dept": 3}}}}, "max_dept"),
        ({"miners": {"tree": {"repetitions": {"lenght": 3}}}}, "lenght"),
        ({"miners": {"tree": {"repetitions": {"length/9": 3}}}}, "length/9"),
        ({"only": ["grab_original"]}, "grab_original.options needs command"),
        ({"miners": {"spumante_original": {"options": {"correct": "x"}}}}, "needs enumerate"),
        ({"corpus": "pbt"}, "benchmark.corpus: 'pbt'"),
        ({"natural": {"datasets": ["lxmrt"]}}, "lxmrt"),
        ({"held_out": {"datasets": ["ptb"]}}, "'ptb' has no error flags"),
        ({"folders": ["nowhere"]}, "nowhere"),
        ({"experiments": ["lenght"]}, "no experiment 'lenght'"),
        ({"tasks": {"length": {}}}, "no task 'length'"),
        ({"rerun": ["tre"]}, "benchmark.rerun: there is no miner 'tre'"),
        ({"stored": "nowhere"}, "nowhere holds no runs"),
        ({"miners": {"deep": {"miner": "tre"}}}, "deep.miner: there is no miner 'tre'"),
        ({"miners": {"deep": {"miner": "tree", "options": {"dept": 1}}}}, "no option 'dept'"),
        ({"miners": {"r": {"command": "r {input} {output}", "options": {"k": 1}}}}, "option 'k'"),
        ({"figures": {"two": {"like": "figure9", "miners": ["tree"]}}}, "no figure 'figure9'"),
        ({"figures": {"two": {"like": "figure2", "miners": ["tre"]}}}, "no miner 'tre'"),
    ],
)
def test_a_wrong_name_is_refused(plan_of, benchmark, named):
    with pytest.raises(InputError, match=named):
        plan_of(benchmark).figures()


def test_an_own_file_must_exist_and_have_a_new_name(plan_of):
    with pytest.raises(InputError, match=r"no file at .*missing\.csv"):
        plan_of({}, {"mine": {"path": "missing.csv"}})
    with pytest.raises(InputError, match="built-in"):
        plan_of({}, {"ner": {"path": __file__}})
