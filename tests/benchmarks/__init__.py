"""Speed beside peers, in one run on the same inputs: `python -m tests.benchmarks [NAME...]`."""
