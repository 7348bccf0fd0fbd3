check_config("benchmark")
with refusing_bad_config():
    PLAN = Plan(config, SOURCES)

BENCHMARK = RESULTS / "benchmark"
BENCHMARK_LOGS = RESULTS / "logs" / "benchmark"
SCORES = [BENCHMARK / "scores" / f"{name}.json.xz" for name in PLAN.cases]


rule run_miner:
    input:
        files=lambda wildcards: files_of(get_job(wildcards)["cases"]),
        vectors=get_job_vectors,
    output:
        runs=BENCHMARK / "runs" / "{experiment}" / "{miner}.json.xz",
    log:
        BENCHMARK_LOGS / "{experiment}" / "{miner}.log",
    conda:
        ENVIRONMENT
    threads: lambda wildcards: get_job(wildcards)["threads"]
    resources:
        mem_mb=lambda wildcards: get_job(wildcards)["memory_mb"] + 1000,  # and the data
        runtime=get_job_minutes,
    params:
        job=get_job,
    script:
        "../scripts/run_miner.py"


rule score_runs:
    input:
        runs=get_runs,
        stored=lambda wildcards: PLAN.stored_scores(wildcards.experiment),
        files=lambda wildcards: files_of(PLAN.cases[wildcards.experiment]),
    output:
        scores=BENCHMARK / "scores" / "{experiment}.json.xz",
    log:
        BENCHMARK_LOGS / "scores" / "{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=minutes(15),
    params:
        jobs=lambda wildcards: PLAN.jobs_of(wildcards.experiment),
        stored=lambda wildcards: [
            miner for name, miner in PLAN.stored if name == wildcards.experiment
        ],
        scores=code_digest("premise.bench.scores"),
        digest=script_digest("score_runs"),
    script:
        "../scripts/score_runs.py"


rule draw_figures:
    input:
        scores=SCORES,
    output:
        [
            report(
                BENCHMARK / "figures" / f"{name}.png",
                caption=get_caption(name),
                category="Benchmark",
                labels={"output": name},
            )
            for name in PLAN.figures()
        ],
        expand(
            BENCHMARK / "figures" / "{name}.{suffix}",
            name=PLAN.figures(),
            suffix=["pdf", "csv"],
        ),
        page=BENCHMARK / "figures" / "README.md",
        latex=BENCHMARK / "figures" / "figures.tex",
    log:
        BENCHMARK_LOGS / "figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        figures=PLAN.figures(),
        legend=PLAN.legend(),
        digest=script_digest("draw_figures"),
    script:
        "../scripts/draw_figures.py"


rule write_tables:
    input:
        scores=SCORES,
    output:
        [
            report(
                BENCHMARK / f"{name}.{suffix}",
                caption=f"../report/{name}.rst",
                category="Benchmark",
                labels={"output": f"{name}.{suffix}"},
            )
            for name in PLAN.tables()
            for suffix in ("md", "csv", "tex")
        ],
        [BENCHMARK / "found.csv"] if "whole" in PLAN.cases else [],
        runs=BENCHMARK / "runs.csv",
        summary=BENCHMARK / "summary.csv",
        pairs=BENCHMARK / "pairs.csv",
        all_words=BENCHMARK / "all_words.csv",
    log:
        BENCHMARK_LOGS / "tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        tables=PLAN.tables(),
        legend=PLAN.legend(),
        vectors=VECTORS_LABEL if config["benchmark"]["whole"]["vectors"] else "",
        digest=script_digest("write_tables"),
    script:
        "../scripts/write_tables.py"


rule regress_on_all_words:
    input:
        rules.write_tables.output.all_words,


rule benchmark:
    input:
        rules.draw_figures.output,
        rules.write_tables.output,
        SCORES,
        [
            rules.run_miner.output.runs.format(experiment=experiment, miner=miner)
            for experiment, miner in PLAN.jobs
            if (experiment, miner) not in PLAN.stored
        ],
