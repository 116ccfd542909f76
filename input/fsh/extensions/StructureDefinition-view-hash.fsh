// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ViewHash
Parent: Extension
Id: view-hash
Title: "View hash"
Description: "A hash of the view that the reviewer saw. Its form is the Review host's own."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
* ^version = "0.1.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-02"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The same proposal means something else against a different chart. The digest fixes the proposal, and this fixes the before and after that were shown."
* . ..1
* . ^short = "View hash"
* . ^definition = "A hash of the view that the reviewer saw. Its form is the Review host's own."
* extension ..0
* value[x] 1..
* value[x] only string
