"""`python -m fhir_proposals` is the `fhir-proposals` command."""

from fhir_proposals.cli.main import main

if __name__ == "__main__":
    main()
