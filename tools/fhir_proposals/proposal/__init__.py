"""Proposals without I/O: building, the dry run, drift, policy, groups and views."""
