// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: EntryGroup
Parent: Extension
Id: entry-group
Title: "Entry group"
Description: "A name shared by entries that must be approved together or not at all."
Context: Bundle.entry
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Entries that refer to each other are grouped anyway. This joins those that belong together for a clinical reason, such as a dose increase and its blood test. It can never split a group."
* . ..1
* . ^short = "Entry group"
* . ^definition = "A name shared by entries that must be approved together or not at all."
* extension ..0
* value[x] 1..
* value[x] only string
