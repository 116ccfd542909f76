"""Write an approved proposal to the chart exactly once."""
