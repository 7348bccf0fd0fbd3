# Every figure and table, on the real data. The schemas' defaults are the full study, so this file
# holds only what single miners need. config/README.md explains the keys.
name: paper
stages: [patterns, benchmark, shortcuts, rda, vqa, ner]

benchmark:
  miners:
    subgroup:
      # It has to be told how many patterns to give, so it is told the true number.
      planted_options: { top_k: 12, depth: 8 }
      repetitions: { shuffled: 2 }
    # The limits below keep the stage to about half an hour of CPU. Every figure states them.
    pypremise:
      # Its time grows with the square of the vocabulary. Real flags get its defaults.
      planted_options: { min_rows: 10 }
      repetitions:
        clauses: 2
        natural: 3
        rows: 1
        rows/100000: 0
        shuffled: 0
        shuffled/visual7w: 5
        held_out/ner: 0
        online: 0
        whole: 0
    spumante:
      repetitions: { natural: 3, rows: 1, shuffled: 5 }
    spumante_exact:
      repetitions: { natural: 3, rows: 1, shuffled: 5 }
    tree:
      repetitions: { natural: 3, rows: 1, rows/100000: 0, shuffled: 2 }
