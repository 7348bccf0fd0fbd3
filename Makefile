PYTHON ?= python3
# Where PyTorch comes from, if not the usual index: https://pytorch.org/get-started lists its builds.
TORCH_INDEX ?=
BIN := $(CURDIR)/.venv/bin
PIP := "$(BIN)/pip" install --quiet --disable-pip-version-check --constraint constraints.txt
RUN := PATH="$(BIN):$$PATH"
SOURCES := pyproject.toml constraints.txt

# The pinned packages have no builds for other versions.
CHECK_VERSION := -c 'import sys; v = sys.version_info[:2]; (3, 11) <= v <= (3, 13) or sys.exit( \
	"make needs Python 3.11, 3.12 or 3.13, but %s is %d.%d; " % ((sys.executable,) + v) + sys.argv[1])'

.PHONY: quick paper snapshot install test fast lint pins

quick: .venv/workflow.done
paper: install
quick paper:
	$(RUN) snakemake --configfile config/$@.yaml --report results/$@/report.html --report-after-run

snapshot: paper
	$(RUN) snakemake snapshot --configfile config/paper.yaml

install: .venv/dev.done

test: lint
	$(RUN) OMP_NUM_THREADS=1 pytest --numprocesses auto --dist loadfile

# For everyday work: under two minutes.
fast: install
	$(RUN) OMP_NUM_THREADS=1 pytest --numprocesses auto --dist loadfile -m "not slow"

lint: install
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) lint-imports --no-cache
	$(RUN) snakefmt --check Snakefile workflow
	$(RUN) snakemake --lint --configfile config/paper.yaml
	$(RUN) mypy

# After a change to the dependencies: rewrites the pins from what .venv holds.
pins:
	"$(BIN)/pip" list --format freeze --exclude-editable --exclude pip --exclude en_core_web_sm \
		| sed 's/+.*//' > constraints.txt

.venv/pyvenv.cfg:
	@$(PYTHON) $(CHECK_VERSION) "name another, as in: make PYTHON=python3.12"
	$(PYTHON) -m venv .venv

# pysubgroup and rulelist ask for an old numpy and scipy, though they run on ours.
.venv/workflow.done: $(SOURCES) | .venv/pyvenv.cfg
	@"$(BIN)/python" $(CHECK_VERSION) "delete .venv, and run: make PYTHON=python3.12"
	$(PIP) --editable '.[workflow,pypremise,rivals]'
	$(PIP) --no-deps pysubgroup rulelist
	touch $@

# spaCy's English model is no package of the index. conda-forge has it, and so has spaCy's site.
.venv/dev.done: .venv/workflow.done
ifneq ($(TORCH_INDEX),)
	$(PIP) --index-url "$(TORCH_INDEX)" --no-deps torch
else ifeq ($(shell uname),Linux)
	@"$(BIN)/pip" show --quiet torch 2>/dev/null || echo "On Linux, PyTorch's usual build downloads" \
		"about 3 GB, for CUDA. For the CPU alone, stop now and run:" \
		"make install TORCH_INDEX=https://download.pytorch.org/whl/cpu"
endif
	$(PIP) --editable '.[dev]'
	if command -v micromamba >/dev/null; then \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/tagger" --no-deps \
			--channel conda-forge spacy-model-en_core_web_sm=3.8.0 \
		&& cp -r .venv/tagger/en_core_web_sm* .venv/lib/python3*/site-packages; \
	else \
		$(RUN) python -m spacy download en_core_web_sm; \
	fi
	touch $@
