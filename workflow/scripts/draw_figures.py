from pathlib import Path

from premise.io.tables import write_table
from premise.studies.benchmark.figures import draw
from premise.studies.benchmark.tables import read_ceiling, read_runs, summarise
from premise.studies.figures import save_figure
from premise.studies.logs import logging_to

with logging_to(snakemake.log[0]):
    runs, ceiling = read_runs(snakemake.input.runs), read_ceiling(snakemake.input.ceiling)
    summary = summarise(runs)
    for name, panels in snakemake.params.figures.items():
        figure, shown = draw(panels, summary, runs, ceiling, snakemake.params.legend)
        path = Path(snakemake.output[0]).with_stem(name)
        save_figure(figure, path.with_suffix(".png"), path.with_suffix(".pdf"))
        write_table(shown.round(4), path.with_suffix(".csv"))
