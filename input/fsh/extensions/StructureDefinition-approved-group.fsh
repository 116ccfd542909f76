// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ApprovedGroup
Parent: Extension
Id: approved-group
Title: "Approved group"
Description: "A group of entries that was approved, and so is written as a whole."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Listing the entries lets another system see what was approved without working out the groups again. They are given by position because a Store rewrites urn:uuid values in a transaction."
* . ^short = "Approved group"
* . ^definition = "A group of entries that was approved, and so is written as a whole."
* extension 2..
* extension contains name 1..1
* extension[name] ^short = "What the view called the group"
* extension[name] ^definition = "The label under which the reviewer saw the group."
* extension[name].extension ..0
* extension[name].value[x] 1..
* extension[name].value[x] only string
* extension contains entry 1..*
* extension[entry] ^short = "An entry's position, from 0"
* extension[entry] ^definition = "The index in Bundle.entry of one of the group's entries, in the snapshot's version."
* extension[entry].extension ..0
* extension[entry].value[x] 1..
* extension[entry].value[x] only unsignedInt
* value[x] ..0
