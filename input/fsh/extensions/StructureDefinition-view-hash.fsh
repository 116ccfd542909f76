// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ViewHash
Parent: Extension
Id: view-hash
Title: "View hash"
Description: "A hash of the view that the reviewer saw. Its form is the Review host's own."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The plan digest fixes what would be written. This also fixes the words and warnings in which one host showed it, and no other host compares it."
* . ..1
* . ^short = "View hash"
* . ^definition = "A hash of the view that the reviewer saw. Its form is the Review host's own."
* extension ..0
* value[x] 1..
* value[x] only string
