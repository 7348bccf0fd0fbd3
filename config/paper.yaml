# Every figure and table, on the real data. Beside the schemas' defaults, this file holds only the
# numbers of runs and what single miners need. config/README.md explains the keys.
name: paper
stages: [patterns, benchmark, shortcuts, rda, vqa, ner, evals]

benchmark:
  jobs: 30
  # At most one value of an experiment is ranked, so that every miner can run all ten seeds there.
  # full.yaml ranks them all. Of the paper's sweeps, it is the hardest at which the slow miners run.
  length: { ranked: [5] }
  shift: { ranked: [0.6] }
  label_noise: { ranked: [0.2] }
  # One seed of these three, or a split of LXMERT, costs the rivals 20 to 40 CPU seconds, against
  # about 10 for a ranked problem. So they have three seeds and no rank.
  clauses: { ranked: [] }
  imbalance: { ranked: [], repetitions: 5 }
  natural: { ranked: [] }
  # These are the values at which the rivals were tuned, on other seeds. All five causes of
  # beyond_words are ranked too, by rows only, since each is of another kind.
  tasks:
    overlap: { ranked: [0.7] }
    repeats: { ranked: [3] }
    small: { ranked: [500] }
    triples: { ranked: [0.8] }
    weak: { ranked: [0.45] }
  held_out: { ranked: [visual7w, ner] } # one set of questions and one of sentences
  shuffled: { repetitions: 100 }
  miners:
    # The limits are for two cores. They touch no ranking and no point of Figure 2, and every
    # caption states them.
    premise:
      repetitions: &ours { ranked: 10, held_out: 3 }
    premise_label:
      repetitions: *ours
    premise_explain:
      repetitions: &ranked_and_real
        all: 0
        ranked: 10
        imbalance/0.01: 3
        rows/3000: 1
        rows/10000: 1
        shuffled/visual7w: 3
        held_out: 3
        whole: 1
    premise_overlap:
      miner: premise
      label: PREMISE (ours), overlap 0.3
      options: { min_overlap: 0.3 }
      repetitions: { all: 0, shuffled: 100 }
    spumante:
      repetitions: &in_figure_2
        all: 3
        ranked: 10
        length: 10
        shift: 10
        label_noise: 10
        clauses: 0
        clauses/1: 3
        imbalance: 0
        imbalance/0.01: 3
        natural/ner: 0
        rows: 1
        rows/30000: 0
        rows/100000: 0
        vocabulary: 1
        vocabulary/3000: 0
        shuffled: 0
        shuffled/visual7w: 3
    grab:
      repetitions: *in_figure_2
    tree:
      repetitions: *in_figure_2
    subgroup:
      # It has to be told how many patterns to give, so it is told the paper's true number.
      planted_options: { top_k: 12, depth: 8 }
      repetitions: *in_figure_2
    spumante_exact:
      repetitions: &slow
        <<: *in_figure_2
        length: 3
        length/4: 0
        length/6: 0
        length/7: 0
        shift: 3
        shift/0.7: 0
        shift/0.9: 0
        label_noise: 3
        label_noise/0.05: 0
        label_noise/0.15: 0
    pypremise:
      # Its time grows with the square of the vocabulary.
      options: { min_rows: 10 }
      repetitions: { <<: *slow, online: 0, whole: 0 }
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
    greedy_extended:
      options: { max_length: 2, token_cost: 8, alpha: 1000, both_ways: true }
      planted_options: { max_length: 8, token_cost: 4, alpha: 1, both_ways: false, min_share: 0.97 }
      repetitions: { <<: *slow, online: 0 }
    lasso:
      options: { inverse_penalty: 0.15 }
      planted_options: { min_weight: 0.5 }
      repetitions: *slow
    lasso_counts:
      options: { inverse_penalty: 0.15 }
      planted_options: { min_weight: 0.5 }
      repetitions: *ranked_and_real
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
