"""Limits on input. All are far above real use, and the manual's page on limits states each."""

MAX_BYTES = 64 * 1024 * 1024
"""One resource: a file, a line of NDJSON, or the body of a request."""

MAX_DEPTH = 100
"""Objects and arrays, or XML elements, inside one another."""

MAX_ENTRIES = 10_000
"""Entries in one proposal or transaction."""

MAX_EXPRESSION = 10_000
"""Characters in one FHIRPath expression."""

MAX_MATCH_SECONDS = 1.0
"""Processor time for one regular expression on one text."""

MAX_REPEATS = 20_000
"""Parts of a regular expression, once its counted repeats are written out."""

MAX_NUMBER = 1_000
"""Characters in one number, and the size of its exponent."""

MAX_PACKAGE_BYTES = 1024 * 1024 * 1024
"""A FHIR package, once unpacked."""

MAX_PACKAGE_FILES = 100_000
"""Files in a FHIR package."""
