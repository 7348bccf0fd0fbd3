# One sweep at one value, for trying a new miner or a cluster. config/README.md explains the keys.
name: smoke
stages: [benchmark]

benchmark:
  experiments: [length]
  corpus: lee
  repetitions: 1
  timeout_seconds: 120
  length: { values: [2] }
  miners:
    subgroup:
      planted_options: { top_k: 12, depth: 8 }
    pypremise:
      options: { min_rows: 10 }
