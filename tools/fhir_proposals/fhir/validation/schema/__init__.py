"""What the definitions say, in the form that the checks read."""
