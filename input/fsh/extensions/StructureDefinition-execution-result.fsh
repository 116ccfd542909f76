// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ExecutionResult
Parent: Extension
Id: execution-result
Title: "Execution result"
Description: "What came of an attempt to execute a proposal."
Context: AuditEvent
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-result"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "AuditEvent.outcome says only how bad a failure was. This says which kind it was."
* . ..1
* . ^short = "Execution result"
* . ^definition = "What came of an attempt to execute a proposal."
* extension ..0
* value[x] 1..
* value[x] only Coding
* value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/execution-result (required)
