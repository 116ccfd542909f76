// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: EntryIntent
Parent: Extension
Id: entry-intent
Title: "Entry intent"
Description: "What one entry would change, in a line."
Context: Bundle.entry
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "It heads the entry's diff in words that a clinician uses. Like the summary, it is generated."
* . ..1
* . ^short = "Entry intent"
* . ^definition = "What one entry would change, in a line."
* extension ..0
* value[x] 1..
* value[x] only string
