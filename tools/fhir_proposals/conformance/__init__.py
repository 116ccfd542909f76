"""Suites that test someone else's implementation of the guide."""
