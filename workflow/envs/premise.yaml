# Read only under --software-deployment-method conda. Snakemake runs pip in .snakemake/conda,
# so ../.. is the clone. Miners whose packages it lacks are recorded as skipped.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -e ../..[workflow,models]
