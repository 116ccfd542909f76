// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: EntryExpectedValue
Parent: Extension
Id: entry-expected-value
Title: "Entry expected value"
Description: "What a patch's path selected in the version that its author read."
Context: Bundle.entry
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-expected-value"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "On a Store without history, it lets a conflict be explained: \"the author saw 10, and it is now 15\". It is never shown as the \"before\", and never permits a rebase."
* . ^short = "Entry expected value"
* . ^definition = "What a patch's path selected in the version that its author read."
* extension 2..
* extension contains path 1..1
* extension[path] ^short = "The path of one of the entry's operations"
* extension[path] ^definition = "The path, exactly as the operation spells it."
* extension[path].extension ..0
* extension[path].value[x] 1..
* extension[path].value[x] only string
* extension contains value 1..1
* extension[value] ^short = "What it selected, as JSON text"
* extension[value] ^definition = "The element as JSON, an array for the list of an insert or a move, or null if the path selected nothing. It is text so that it can hold any type, a relative Reference included."
* extension[value].extension ..0
* extension[value].value[x] 1..
* extension[value].value[x] only string
* value[x] ..0
