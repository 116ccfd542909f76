"""Plain FHIR R4. Nothing here knows about proposals."""
