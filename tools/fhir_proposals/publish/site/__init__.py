"""The guide as a static site: Markdown is generated first, and mkdocs-material renders it."""
