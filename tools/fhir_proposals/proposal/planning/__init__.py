"""The steps of a plan, which `planner.plan` runs in order."""
