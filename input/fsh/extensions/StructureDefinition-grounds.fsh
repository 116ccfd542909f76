// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: Grounds
Parent: Extension
Id: grounds
Title: "Grounds"
Description: "The versions of a proposal's evidence, or of what one search found."
Context: Task, Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A proposal can become wrong through a record that it does not change. On a Task this is what its author relied on, and on a decision what the reviewer saw."
* . ^short = "Grounds"
* . ^definition = "The versions of a proposal's evidence, or of what one search found."
* extension contains search 0..1
* extension[search] ^short = "Type?parameters"
* extension[search] ^definition = "A search on the chart, ready to be sent. It is absent where the records are the evidence."
* extension[search].extension ..0
* extension[search].value[x] 1..
* extension[search].value[x] only string
* extension contains version 0..*
* extension[version] ^short = "Type/id/_history/version"
* extension[version] ^definition = "One record. It is text because some servers strip the version from a Reference."
* extension[version].extension ..0
* extension[version].value[x] 1..
* extension[version].value[x] only string
* value[x] ..0
