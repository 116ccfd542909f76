"""The commands about the guide itself."""
