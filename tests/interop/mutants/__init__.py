"""Seeded variations of the guide's examples, on which two validators' verdicts are compared."""
