"""Starts and talks to the outside tools that `tests/interop/install` installs."""
