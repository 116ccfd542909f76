// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-failed
InstanceOf: Task
Usage: #example
* id = "task-failed"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* contained[0] = Task-task-failed-1
* extension[0]
  * extension[0]
    * url = "version"
    * valueString = "Communication/opt-out/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "0424953f-6a0e-4a09-8cee-8ddd58deb669"
* status = #failed
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#failed "Failed"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "Telephone coaching for blood pressure: status active → revoked; period end added: 2026-09-14. Telephone coaching team: status active → inactive; period end added: 2026-09-14. Delete flag: Enrolled in telephone coaching. Delete communication request: Your monthly coaching call is next week, 2026-09-29, draft."
* focus.reference = "Bundle/disenrolment"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T12:06:00-04:00"
* lastModified = "2026-09-14T13:30:02-04:00"
* requester.reference = "Device/enrolment-rules"
* owner.reference = "Practitioner/nurse-baptiste"
* reasonCode.text = "The patient asked to leave the telephone coaching programme."
* restriction.period.end = "2026-09-21T12:06:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:2351ac18c290407b4cf1755b76a29a9e8a15c6288fd6ffe104d963a4dc73e15b"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* output[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#outcome "Outcome"
  * valueReference.reference = "#outcome"

Instance: Task-task-failed-1
InstanceOf: OperationOutcome
Usage: #inline
* id = "outcome"
* issue[0]
  * severity = #error
  * code = #forbidden
  * details.text = "The reviewer may not delete a Flag. Nothing was written."
