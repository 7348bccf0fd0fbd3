# Every figure and table, on the real data. The schemas' defaults are the full study, so this file
# holds only what single miners need. config/README.md explains the keys.
name: paper
stages: [patterns, benchmark, shortcuts, rda, vqa, ner]

benchmark:
  miners:
    subgroup:
      # It has to be told how many patterns to give, so it is told the true number.
      planted_options: { top_k: 12, depth: 8 }
