"""The commands of the lifecycle."""
