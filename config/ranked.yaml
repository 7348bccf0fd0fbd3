# Ranks what is new against the snapshot's runs:
# snakemake --configfile config/paper.yaml config/ranked.yaml
name: ranked
stages: [benchmark]

benchmark:
  stored: results/snapshot/benchmark
