# What `make` installs, for conda users. Create it from the clone's folder:
#   conda env create --file environment.yml && conda activate premise && snakemake
name: premise
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[workflow,pypremise]
# pysubgroup cannot be listed, since it asks for numpy below 2. Its miner is skipped until you run:
#   pip install --no-deps pysubgroup
