// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-successor
InstanceOf: Task
Usage: #example
* id = "task-successor"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "version"
    * valueString = "Communication/muscle-aches/_history/1"
  * extension[1]
    * url = "version"
    * valueString = "Observation/ldl/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "4760befd-8898-4a01-bdb2-637e1a255cb3"
* basedOn[0].reference = "Task/task-superseded"
* status = #requested
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#pending-review "Pending review"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "Atorvastatin: status active → stopped; status reason added: \u201cMuscle aches\u201d. New medication order: Rosuvastatin, 10 mg, once a day. New order: Lipid panel, 2026-11-09."
* focus.reference = "Bundle/statin-switch"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T14:22:00-04:00"
* lastModified = "2026-09-14T14:22:00-04:00"
* requester.reference = "Device/visit-agent"
* owner.reference = "Practitioner/dr-lindqvist"
* reasonCode.text = "She reports muscle aches on atorvastatin that cleared when she paused it, and LDL cholesterol is still 138 mg/dL."
* restriction.period.end = "2026-09-21T14:22:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:cf1e65a1eba506be6c132e92f0e31fff0747c2072f48845d22a7b897c39308ac"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
