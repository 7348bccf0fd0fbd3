# Chooses the rivals' settings, on seeds that no reported figure uses.
# For planted problems, the winner has the highest mean of strict F1 and F1 by rows, over 14 problems
# of seven kinds. For real and shuffled flags, it saves the most held-out bits on a split each of
# LXMERT and NER. paper.yaml has the winners.
name: tuning
stages: [benchmark]

benchmark:
  seed: 1000
  repetitions: 2
  experiments: [label_noise, natural, overlap, repeats, small, triples, weak, held_out]
  label_noise: { values: [0.1] }
  natural: { datasets: [ptb] }
  held_out: { datasets: [lxmert, ner], repetitions: 1 }
  tasks:
    overlap: { values: [0.7] }
    repeats: { values: [3] }
    small: { values: [500] }
    triples: { values: [0.8] }
    weak: { values: [0.45] }
  miners:
    greedy_1: { miner: greedy, options: { max_length: 2, token_cost: 0 } }
    greedy_2: { miner: greedy, options: { max_length: 2, token_cost: 8 } }
    greedy_3: { miner: greedy, options: { max_length: 8, token_cost: 0 } }
    greedy_4: { miner: greedy, options: { max_length: 8, token_cost: 8 } }
    greedy_5: { miner: greedy, options: { max_length: 8, token_cost: 14 } }
    greedy_6: { miner: greedy, options: { max_length: 8, token_cost: 8, alpha: 10 } }
    greedy_7: { miner: greedy, options: { max_length: 2, token_cost: 8, alpha: 10, both_ways: true } }
    greedy_8: { miner: greedy, options: { max_length: 2, token_cost: 8, alpha: 1000, both_ways: true } }
    greedy_9: { miner: greedy, options: { max_length: 8, token_cost: 4, alpha: 1 } }
    extended_1: { miner: greedy_extended, options: { max_length: 8, token_cost: 4, alpha: 1 } }
    extended_2: { miner: greedy_extended, options: { max_length: 8, token_cost: 8, alpha: 1 } }
    extended_3: { miner: greedy_extended, options: { max_length: 8, token_cost: 4, alpha: 0.05 } }
    extended_4: { miner: greedy_extended, options: { max_length: 8, token_cost: 4, alpha: 1, min_share: 0.9 } }
    extended_5: { miner: greedy_extended, options: { max_length: 2, token_cost: 0, alpha: 1 } }
    extended_6: { miner: greedy_extended, options: { max_length: 2, token_cost: 8, alpha: 1000, both_ways: true } }
    extended_7: { miner: greedy_extended, options: { max_length: 8, token_cost: 4, alpha: 1, min_share: 0.95 } }
    extended_8: { miner: greedy_extended, options: { max_length: 8, token_cost: 4, alpha: 1, min_share: 0.97 } }
    lasso_1: { miner: lasso, options: { inverse_penalty: 0.05, min_weight: 0 } }
    lasso_2: { miner: lasso, options: { inverse_penalty: 0.15, min_weight: 0 } }
    lasso_3: { miner: lasso, options: { inverse_penalty: 0.15, min_weight: 0.5 } }
    lasso_4: { miner: lasso, options: { inverse_penalty: 0.3, min_weight: 0.5 } }
    lasso_5: { miner: lasso, options: { inverse_penalty: 0.3, min_weight: 1 } }
    lasso_6: { miner: lasso, options: { inverse_penalty: 0.6, min_weight: 1.5 } }
    lasso_7: { miner: lasso, options: { inverse_penalty: 0.2, min_weight: 0.7 } }
    lasso_8: { miner: lasso, options: { inverse_penalty: 0.3, min_weight: 0 } }
    counts_1: { miner: lasso_counts, options: { inverse_penalty: 0.05, min_weight: 0 } }
    counts_2: { miner: lasso_counts, options: { inverse_penalty: 0.15, min_weight: 0 } }
    counts_3: { miner: lasso_counts, options: { inverse_penalty: 0.3, min_weight: 0 } }
    counts_4: { miner: lasso_counts, options: { inverse_penalty: 0.15, min_weight: 0.5 } }
    counts_5: { miner: lasso_counts, options: { inverse_penalty: 0.3, min_weight: 1 } }
    sliceline_1: { miner: sliceline, options: { k: 6, alpha: 0.95, max_l: 2 } }
    sliceline_2: { miner: sliceline, options: { k: 6, alpha: 0.99, max_l: 2 } }
    sliceline_3: { miner: sliceline, options: { k: 12, alpha: 0.97, max_l: 3 } }
    sliceline_4: { miner: sliceline, options: { k: 12, alpha: 0.995, max_l: 2 } }
    sliceline_5: { miner: sliceline, options: { k: 100, alpha: 0.99, max_l: 2 } }
    sliceline_6: { miner: sliceline, options: { k: 6, alpha: 0.98, max_l: 3 } }
    sliceline_7: { miner: sliceline, options: { k: 300, alpha: 0.99, max_l: 2 } }
    tree_1: { miner: tree, options: { min_samples_leaf: 5, max_depth: 30 } }
    tree_2: { miner: tree, options: { min_samples_leaf: 10 } }
    tree_3: { miner: tree, options: { min_samples_leaf: 25 } }
    tree_4: { miner: tree, options: { min_samples_leaf: 40 } }
    classy_1: { miner: classy, options: { beam_width: 10, alpha_gain: 1 } }
    classy_2: { miner: classy, options: { beam_width: 10, alpha_gain: 0 } }
    classy_3: { miner: classy, options: { beam_width: 3, alpha_gain: 0.5 } }
    rulefit_1: { miner: rulefit, options: { penalty: 0.1 } }
    rulefit_2: { miner: rulefit, options: { penalty: 0.2 } }
    rulefit_3: { miner: rulefit, options: { penalty: 0.35 } }
    rulefit_4: { miner: rulefit, options: { penalty: 0.1, min_weight: 0.12 } }
    rulefit_5: { miner: rulefit, options: { penalty: 0.05, min_weight: 0.2 } }
    rulefit_6: { miner: rulefit, options: { penalty: 0.04 } }
    ripper_1: { miner: ripper, options: { k: 0, prune_size: 0.33 } }
    ripper_2: { miner: ripper, options: { k: 1, prune_size: 0.33 } }
    ripper_3: { miner: ripper, options: { k: 1, prune_size: 0.5 } }
  only:
    [
      greedy_1, greedy_2, greedy_3, greedy_4, greedy_5, greedy_6, greedy_7, greedy_8, greedy_9,
      extended_1, extended_2, extended_3, extended_4, extended_5, extended_6, extended_7, extended_8,
      lasso_1, lasso_2, lasso_3, lasso_4, lasso_5, lasso_6, lasso_7, lasso_8,
      counts_1, counts_2, counts_3, counts_4, counts_5,
      sliceline_1, sliceline_2, sliceline_3, sliceline_4, sliceline_5, sliceline_6, sliceline_7,
      tree_1, tree_2, tree_3, tree_4,
      classy_1, classy_2, classy_3,
      rulefit_1, rulefit_2, rulefit_3, rulefit_4, rulefit_5, rulefit_6,
      ripper_1, ripper_2, ripper_3,
    ]
