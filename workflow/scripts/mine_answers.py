from dataclasses import replace
from pathlib import Path

import pandas as pd

from premise.progress import Progress
from premise.studies.logs import logging_to
from premise.studies.vqa.jobs import FlagMiner, embed_words
from premise.studies.vqa.report import save_worst, summary_page, with_answers_shown
from premise.studies.vqa.tables import pattern_table
from premise.tables import read_table, write_table
from premise.tables.atomic import write_text

given, made, params = snakemake.input, snakemake.output, snakemake.params
with logging_to(snakemake.log[0]):
    flags = read_table(given.flags).to_frame().infer_objects()
    vectors = embed_words(flags, params.vectors) if params.vectors else None
    miner = FlagMiner(flags, vectors, params.options | {"threads": snakemake.threads}, params.seed)
    patterns, compared = {}, []
    for name in Progress(params.runs, "mining", unit="run"):
        tokens, run = name.split("/")
        result = miner.mine(miner.distinct, tokens, run)
        settings = {**result.settings, "vectors": params.about["Word vectors"]}
        result = replace(result, settings=settings) if vectors else result
        stem = Path(made.summary).parent / name
        result.save(f"{stem}.json")
        with_answers_shown(result, miner.distinct).to_html(f"{stem}.html")
        patterns[name] = pattern_table(result, miner.distinct, tokens)
        write_table(patterns[name], f"{stem}.csv")
        compared += miner.compare_rows(tokens, run)
    runs, chance = pd.DataFrame(compared), miner.count_by_chance(params.chance_draws)
    write_table(runs, made.runs)
    write_table(chance, made.chance)
    accuracy = pd.read_csv(given.accuracy)
    figure = save_worst(params.about, accuracy, patterns, Path(made.figure))
    write_text(made.summary, summary_page(params.about, accuracy, patterns, runs, chance, figure))
