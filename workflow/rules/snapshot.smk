# These HTML pages stay out, since they quote rows of data sets that may not be passed on.
KEPT = [
    path
    for stage in config["stages"]
    for path in getattr(rules, stage).input
    if not (stage in ("patterns", "shortcuts") and path.endswith((".html", ".json")))
    and not (stage == "vqa" and path.endswith((".html", ".json", ".jsonl")))
    and not path.endswith(("found.csv", "benchmark/summary.csv"))
] + MODELS_RECORD


rule snapshot:
    input:
        KEPT,
    output:
        [Path("results", "snapshot", Path(path).relative_to(RESULTS)) for path in KEPT],
    log:
        RESULTS / "logs" / "snapshot.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/snapshot.py"
