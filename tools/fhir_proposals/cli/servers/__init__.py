"""The commands that run or test a server."""
