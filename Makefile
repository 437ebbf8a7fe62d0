PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-targets lint bench

demo: .venv/with-nothing
	$(BIN)/centra fit examples/penguins.csv -k 3

test: .venv/with-test
	$(BIN)/pytest -n auto

# The kernels again, as AVX-512, AVX2 and baseline processors run them.
test-targets: .venv/with-test
	$(BIN)/pytest -n auto -p imitate_avx512 tests/kernels
	NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES= $(BIN)/pytest -n auto tests/kernels tests/test_rounds.py
	NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES= $(BIN)/pytest -n auto tests/kernels tests/test_rounds.py

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-bench
	$(BIN)/python benchmarks/run.py $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".$(if $(filter nothing,$*),,[$*])"
	touch $@
