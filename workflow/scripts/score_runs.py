from premise.studies.benchmark.records import read_records, write_records
from premise.studies.benchmark.scoring import score_runs
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    jobs, stored = snakemake.params.jobs, snakemake.params.stored
    files = {job["miner"]: path for job, path in zip(jobs, snakemake.input.runs, strict=True)}
    earlier = (run for path in snakemake.input.stored for run in read_records(path))
    scored = score_runs(jobs, files, [run for run in earlier if run["miner"] in stored])
    write_records(scored, snakemake.output.scores)
