"""Regenerate the compact guide after a change to `ig/`: `python -m fhir_proposals.guide`."""

import sys

from fhir_proposals.fhir.errors import Error
from fhir_proposals.guide import load
from fhir_proposals.guide.compact import COMPACT_FILE, compact_text

if __name__ == "__main__":
    try:
        COMPACT_FILE.write_text(compact_text(load()), encoding="utf-8", newline="\n")
    except Error as error:
        sys.exit(str(error))
