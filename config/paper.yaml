# Every figure and table, on the real data. Beside the schemas' defaults, this file holds only the
# numbers of runs and what single miners need. config/README.md explains the keys.
name: paper
stages: [patterns, benchmark, shortcuts, rda, vqa, ner, evals]

benchmark:
  held_out: { repetitions: 3 }
  shuffled: { repetitions: 100 }
  miners:
    # The limits keep the study under two hours on two cores. A ranking counts only the runs that
    # all miners made, and every caption states the limits.
    spumante:
      repetitions: &slow
        all: 3
        length/4: 0
        length/6: 0
        length/7: 0
        shift/0.7: 0
        shift/0.9: 0
        label_noise/0.05: 0
        label_noise/0.15: 0
        clauses/0.6: 0
        clauses/0.7: 0
        clauses/0.8: 0
        clauses/0.9: 0
        imbalance/0.02: 0
        imbalance/0.05: 0
        imbalance/0.2: 0
        imbalance/0.5: 0
        natural/ner: 0
        rows: 1
        rows/30000: 0
        rows/100000: 0
        vocabulary: 1
        vocabulary/3000: 0
        shuffled: 0
        shuffled/visual7w: 3
    grab:
      repetitions: *slow
    spumante_exact:
      repetitions: *slow
    tree:
      repetitions: *slow
    subgroup:
      # It has to be told how many patterns to give, so it is told the paper's true number.
      planted_options: { top_k: 12, depth: 8 }
      repetitions: *slow
    pypremise:
      # Its time grows with the square of the vocabulary.
      options: { min_rows: 10 }
      repetitions: { <<: *slow, online: 0, whole: 0 }
    premise_explain:
      repetitions: { <<: *slow, online: 0 }
    premise_overlap:
      miner: premise
      label: PREMISE (ours), overlap 0.3
      options: { min_overlap: 0.3 }
      repetitions: { all: 0, shuffled: 100 }
    # The settings from here on won in tuning.yaml, on other seeds.
    tree_pruned:
      miner: tree
      label: Decision tree, pruned
      options: { min_samples_leaf: 5, max_depth: 30 }
      planted_options: { min_samples_leaf: 25, max_depth: null }
      repetitions: *slow
    greedy:
      options: { max_length: 2, token_cost: 8, alpha: 1000, both_ways: true }
      planted_options: { max_length: 8, token_cost: 4, alpha: 1, both_ways: false }
      repetitions: { <<: *slow, natural/ner: 3 }
    lasso:
      options: { inverse_penalty: 0.15 }
      planted_options: { min_weight: 0.5 }
      repetitions: *slow
    sliceline:
      options: { k: 300, alpha: 0.99, max_l: 2 }
      planted_options: { k: 6, alpha: 0.98, max_l: 3 }
      repetitions: *slow
    classy:
      options: { beam_width: 10, alpha_gain: 1 }
      planted_options: { beam_width: 3, alpha_gain: 0.5 }
      repetitions: &slowest
        <<: *slow
        length/1: 0
        length/3: 0
        length/8: 0
        shift/0.8: 0
        shift/1: 0
        label_noise/0: 0
        label_noise/0.1: 0
        vocabulary: 0
        shuffled/visual7w: 2
        online: 0
    ripper:
      options: { k: 0 }
      repetitions: *slowest
    rulefit:
      options: { penalty: 0.04 }
      planted_options: { penalty: 0.1, min_weight: 0.12 }
      repetitions: *slowest
