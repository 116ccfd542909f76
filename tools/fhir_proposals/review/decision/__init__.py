"""What a reviewer is shown, and who may decide on it."""
