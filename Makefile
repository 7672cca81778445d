PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: corpus test constraints

corpus: .venv/with-build
	@dvc repro
	@sensicorpus list

test: .venv/with-dev
	@ruff check
	@ruff format --check
	@mypy
	@lint-imports
	@pytest --numprocesses auto --dist worksteal

.venv/with-%: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	.venv/bin/python -m compileall -q pipeline
	touch $@

# Pins whatever .venv holds. A local suffix such as +cpu is dropped, since it names one machine's build.
constraints: .venv/with-dev
	.venv/bin/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt
