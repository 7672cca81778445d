PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: corpus test programs reference constraints

corpus: .venv/with-build
	@dvc repro
	@sensicorpus list

test: .venv/with-dev programs
	@ruff check
	@ruff format --check
	@mypy
	@lint-imports
	@pytest --numprocesses auto --dist worksteal

# The tests of OCR and of the pages need Tesseract and Chromium. Without them they are skipped, and pytest says so.
programs:
	@.ci/install-programs || echo "Tesseract and Chromium could not be installed here."

.venv/with-%: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	.venv/bin/python -m compileall -q pipeline
	touch $@

reference: .venv/with-dev
	.venv/bin/python -m sensicorpus.cli.reference > docs/reference.md

# Pins whatever .venv holds. A local suffix such as +cpu is dropped, since it names one machine's build.
constraints: .venv/with-dev
	.venv/bin/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt
