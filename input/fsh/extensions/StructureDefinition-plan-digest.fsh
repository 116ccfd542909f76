// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: PlanDigest
Parent: Extension
Id: plan-digest
Title: "Plan digest"
Description: "The digest of the plan that was decided on."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/plan-digest"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The same proposal means something else against a different chart. This fixes each entry's before and after in a form that any host can work out again."
* . ..1
* . ^short = "Plan digest"
* . ^definition = "The digest of the plan that was decided on."
* extension ..0
* value[x] 1..
* value[x] only string
