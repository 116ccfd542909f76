// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ExecutionState
Parent: Extension
Id: execution-state
Title: "Execution state"
Description: "The state of a proposal that was reviewed synchronously, and so has no Task."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-state"
* ^version = "0.1.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-02"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Without a Task the decision is the commit marker, and this is the part of it that changes. A tag would not do, because some servers keep the tags that an update removes."
* . ..1
* . ^short = "Execution state"
* . ^definition = "The state of a proposal that was reviewed synchronously, and so has no Task."
* extension ..0
* value[x] 1..
* value[x] only Coding
* value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state (required)
