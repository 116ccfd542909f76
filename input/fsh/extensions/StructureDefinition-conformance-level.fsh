// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ConformanceLevel
Parent: Extension
Id: conformance-level
Title: "Conformance level"
Description: "A level of this guide that a Review host meets."
Context: CapabilityStatement
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/conformance-level"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The options share the same operations, so a client or a test cannot otherwise tell which a host has."
* . ^short = "Conformance level"
* . ^definition = "A level of this guide that a Review host meets."
* extension ..0
* value[x] 1..
* value[x] only code
* value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/level (required)
