// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationOutcome-stale-view
InstanceOf: OperationOutcome
Usage: #example
* id = "stale-view"
* issue[0]
  * severity = #error
  * code = #conflict
  * details
    * coding[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/refusal#stale-view "Stale view"
    * text = "The lisinopril order was edited after it was shown to you. Nothing was changed. Look at it again."
