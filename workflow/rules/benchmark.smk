check_config("benchmark")
with refusing_bad_config():
    PLAN = Plan(config, SOURCES)

BENCHMARK = RESULTS / "benchmark"
BENCHMARK_LOGS = RESULTS / "logs" / "benchmark"
RUNS = [
    BENCHMARK / "runs" / experiment / f"{miner}.json" for experiment, miner in PLAN.jobs
]


rule run_miner:
    input:
        files=lambda wildcards: files_of(get_job(wildcards)["cases"]),
        vectors=get_job_vectors,
    output:
        runs=BENCHMARK / "runs" / "{experiment}" / "{miner}.json",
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


rule regress_on_all_words:
    input:
        files=files_of(PLAN.cases.get("held_out", [])),
    output:
        table=BENCHMARK / "all_words.csv",
    log:
        BENCHMARK_LOGS / "all_words.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=2000,
        runtime=minutes(15),
    params:
        cases=PLAN.cases.get("held_out", []),
        seed=config["benchmark"]["seed"],
        digest=script_digest("regress_on_all_words"),
    script:
        "../scripts/regress_on_all_words.py"


rule draw_figures:
    input:
        runs=RUNS,
        ceiling=rules.regress_on_all_words.output.table,
    output:
        [
            report(
                BENCHMARK / "figures" / f"{name}.png",
                caption=f"../report/{name}.rst",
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
        runs=RUNS,
        ceiling=rules.regress_on_all_words.output.table,
    output:
        [
            report(
                BENCHMARK / f"{name}.{suffix}",
                caption=f"../report/{name}.rst",
                category="Benchmark",
                labels={"output": f"{name}.{suffix}"},
            )
            for name in PLAN.tables()
            for suffix in ("md", "csv")
        ],
        [BENCHMARK / "found.csv"] if "whole" in PLAN.cases else [],
        runs=BENCHMARK / "runs.csv",
        summary=BENCHMARK / "summary.csv",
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


rule benchmark:
    input:
        rules.draw_figures.output,
        rules.write_tables.output,
        rules.regress_on_all_words.output,
