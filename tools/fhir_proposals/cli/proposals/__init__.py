"""The commands that work on a proposal and write nothing."""
