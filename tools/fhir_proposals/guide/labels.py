"""Codes of HL7's that the guide relies on."""

AI_ASSERTED = {
    "system": "http://terminology.hl7.org/CodeSystem/v3-ObservationValue",
    "code": "AIAST",
}
"""Says that AI took part. It is newer than R4's own copy of its code system."""
