# The README's tests, lint and types on each supported Python. `.ci/run` adds the outside tools.
name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  python:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Test
        run: python3 -m venv .venv && .venv/bin/pip install -q -e ".[test]" && .venv/bin/pytest -n auto
      - name: Lint and types
        run: |
          . .venv/bin/activate
          pip install -q -e ".[dev]"
          ruff check .
          ruff format --check .
          lint-imports
          mypy
