from pathlib import Path

from premise.io.atomic import write_text
from premise.io.tables import write_table
from premise.studies.benchmark import published, report
from premise.studies.benchmark.tables import (
    RUN_COLUMNS,
    leaderboard,
    read_ceiling,
    read_runs,
    summarise,
)
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    runs, ceiling = read_runs(snakemake.input.runs), read_ceiling(snakemake.input.ceiling)
    legend, vectors = snakemake.params.legend, snakemake.params.vectors
    board = leaderboard(runs, legend)
    tables = {"runs": runs[RUN_COLUMNS], "summary": summarise(runs), "leaderboard": board}
    pages = {"leaderboard": report.leaderboard_page(board, runs, ceiling, legend)}
    if "table2" in snakemake.params.tables:
        tables |= {"table2": published.table_2(runs), "found": published.found_patterns(runs)}
        pages["table2"] = report.table_2_page(tables["table2"], runs, legend, vectors)
    if "table3" in snakemake.params.tables:
        tables["table3"] = published.table_3(runs)
        pages["table3"] = report.table_3_page(tables["table3"], legend, vectors)

    folder = Path(snakemake.output.runs).parent
    for name, table in tables.items():
        write_table(table.round(4), folder / f"{name}.csv")
    for name, page in pages.items():
        write_text(folder / f"{name}.md", page)
