"""Regenerate the committed SUSHI project: `python -m fhir_proposals.publish.fsh`."""

import sys

from fhir_proposals.fhir.errors import Error
from fhir_proposals.guide import load
from fhir_proposals.guide.home import root
from fhir_proposals.publish.fsh import write_project

if __name__ == "__main__":
    try:
        write_project(load(), root())
    except Error as error:
        sys.exit(str(error))
