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
    # These take longer to load than all the others to run.
    classy: &left_out { repetitions: { all: 0 } }
    ripper: *left_out
    rulefit: *left_out
    sliceline: *left_out
