# A few minutes, and no download but packages. config/README.md explains the keys.
name: quick
stages: [benchmark]

benchmark:
  corpus: lee
  repetitions: 3
  timeout_seconds: 120
  length: { values: [1, 3, 5, 8] }
  shift: { values: [0.6, 0.8, 1] }
  label_noise: { values: [0, 0.1, 0.2] }
  clauses: { values: [0.6, 1] }
  imbalance: { corpus: lee, values: [0.01, 0.1, 0.5], repetitions: 2 }
  rows: { values: [1000, 10000], repetitions: 1 }
  vocabulary: { values: [1000, 10000], repetitions: 1 }
  natural: { datasets: [lee] }
  shuffled: { datasets: [lee], repetitions: 5 }
  # Real flags need a download. A file of yours under `datasets` joins these three.
  held_out: { datasets: [] }
  online: { datasets: [] }
  whole: { datasets: [], vectors: false }
  miners:
    subgroup:
      planted_options: { top_k: 12, depth: 8 }
    pypremise:
      options: { min_rows: 10 } # its time grows with the square of the vocabulary
      repetitions: { clauses: 1 }
