// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ExecutionOutput
Parent: Extension
Id: execution-output
Title: "Execution output"
Description: "Something that came of executing a proposal that has no Task."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-output"
* ^version = "0.1.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-02"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "It stands in for Task.output. It names the transaction response or an OperationOutcome, which are usually contained, the execution's Provenance, or a later decision."
* . ^short = "Execution output"
* . ^definition = "Something that came of executing a proposal that has no Task."
* extension ..0
* value[x] 1..
* value[x] only Reference(Bundle or OperationOutcome or Provenance)
