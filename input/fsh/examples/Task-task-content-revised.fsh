// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-content-revised
InstanceOf: Task
Usage: #example
* id = "task-content-revised"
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
* status = #requested
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#content-revised "Content revised"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "New appointment: Check of home blood pressure monitor and technique, 2026-09-21 16:00 UTC-04:00, proposed."
* focus.reference = "Bundle/follow-up-revised"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T11:02:00-04:00"
* lastModified = "2026-09-14T13:42:00-04:00"
* requester.reference = "Device/visit-agent"
* owner.reference = "Practitioner/nurse-baptiste"
* reasonCode.text = "Her home readings have not been compared with the clinic's."
* restriction.period.end = "2026-09-21T11:02:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "2"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:97239b256e2ecdb733c505eef1db7d34f56e01303722e8c2e907ead21f5320da"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#low "Low"
* input[3]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#author "Author"
  * valueReference.reference = "Device/visit-agent"
