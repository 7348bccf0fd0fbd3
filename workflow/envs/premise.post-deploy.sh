#!/usr/bin/env bash
# Adds the pinned dependencies of every stage, and links to the premise that started Snakemake, be
# that a clone or an installed package. rules/common.smk sets the two PREMISE_ variables.
set -euo pipefail
cd "$CONDA_PREFIX"

bin/python - "$PREMISE_ROOT/pyproject.toml" >requirements.txt <<'END'
import sys
import tomllib

with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
extras = project["optional-dependencies"]
del extras["dev"]
for requirement in sum(extras.values(), project["dependencies"]):
    if not requirement.startswith(project["name"]):
        print(requirement)
END
cp "$PREMISE_ROOT/constraints.txt" .

install() { bin/python -m pip install --quiet --constraint constraints.txt "$@"; }
if [ -n "${TORCH_INDEX:-}" ]; then
  install --index-url "$TORCH_INDEX" --no-deps torch
fi
install --requirement requirements.txt
install --no-deps pysubgroup rulelist # they ask for an old numpy and scipy, though they run on ours
# spaCy's English model is no package of the index.
conda install --quiet --yes --prefix "$PWD" --override-channels --channel conda-forge --no-deps \
  spacy-model-en_core_web_sm=3.8.0
ln -s "$PREMISE_PACKAGE" lib/python3.11/site-packages/premise
