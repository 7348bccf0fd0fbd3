# What `make` installs, for conda users. Create it from the clone's folder:
#   conda env create --file environment.yml && conda activate premise && snakemake
name: premise
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[workflow,pypremise,rivals]
# Two packages cannot be listed, since they ask for an old numpy and scipy. Their miners are skipped
# until you run:
#   pip install --no-deps pysubgroup rulelist
