// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-expired
InstanceOf: Task
Usage: #example
* id = "task-expired"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "a3519547-83d0-46a2-a31e-5d91b4ff860c"
* status = #cancelled
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#expired "Expired"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "Lisinopril: dosage patient instruction added: \u201cDo not use salt substitutes that contain potassium.\u201d"
* focus.reference = "DocumentReference/envelope"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T02:00:00-04:00"
* lastModified = "2026-09-21T02:05:00-04:00"
* requester.reference = "Device/visit-agent"
* owner.reference = "Practitioner/dr-lindqvist"
* reasonCode.text = "Potassium-based salt substitutes can raise potassium in people who take lisinopril, and the order gives no advice on them."
* restriction.period.end = "2026-09-21T02:00:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:3f8a87d02004a49e7733ee529bce1c9e20ea9ac6c8d1bd7112036a143267ac2f"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
