# Your own file against all miners: snakemake --configfile config/quick.yaml config/own.yaml
name: own

datasets:
  reviews:
    path: examples/reviews.csv
    label: Product reviews
    text: text
    gold: label
    pred: prediction
    lowercase: true

benchmark:
  experiments: [held_out, online, whole]
