"""Commands for any FHIR resource or package."""
