"""Change proposals for FHIR R4: the guide and its tooling."""
