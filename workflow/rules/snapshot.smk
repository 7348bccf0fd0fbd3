# HTML pages stay out, since they quote rows of data sets that may not be passed on.
KEPT = [
    path
    for stage in config["stages"]
    if stage in ("patterns", "benchmark")
    for path in getattr(rules, stage).input
    if not path.endswith((".html", ".json", "found.csv"))
]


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
