"""UCUM, the code system of units. Its module `units` is slow to import, so start-up avoids it."""

UCUM = "http://unitsofmeasure.org"
