"""The queue: put proposals in it, list it, and keep it current."""
