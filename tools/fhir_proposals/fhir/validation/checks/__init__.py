"""The checks of single values, a module for each topic."""
