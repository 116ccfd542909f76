"""Publish the guide: its package, FSH and site, and the comparison of two versions."""
