// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-rejected
InstanceOf: Task
Usage: #example
* id = "task-rejected"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "version"
    * valueString = "Encounter/bp-visit/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "d3f5c230-ecc7-499c-892b-3a340131ec5d"
* status = #rejected
* statusReason
  * coding[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/rejection-reason#patient-preference "Patient preference"
  * text = "She works mornings. Offer a time after 15:00."
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#rejected "Rejected"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "New appointment: Check of home blood pressure monitor and technique, 2026-09-21 09:00 UTC-04:00, proposed."
* focus.reference = "Bundle/follow-up"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T11:02:00-04:00"
* lastModified = "2026-09-14T13:40:35-04:00"
* requester.reference = "Device/visit-agent"
* owner.reference = "Practitioner/nurse-baptiste"
* reasonCode.text = "Her home readings have not been compared with the clinic's."
* restriction.period.end = "2026-09-21T11:02:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:6895fb12fe291e24799badf64759fce3ec798e417720e98db43d5bebbda2804d"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#low "Low"
* output[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#decision "Decision"
  * valueReference.reference = "Provenance/decision-reject"
