"""The guide's operations and `/metadata`."""
