// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-synchronous
InstanceOf: Task
Usage: #example
* id = "task-synchronous"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* contained[0] = Task-task-synchronous-1
* extension[0]
  * extension[0]
    * url = "version"
    * valueString = "Communication/new-number/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "cc9f39e0-eb4b-4f05-9049-8bb42fcf4444"
* status = #completed
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#applied "Applied"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "Patient record: mobile phone \u201c202-555-0143\u201d → \u201c202-555-0178\u201d."
* focus.reference = "Bundle/copilot-edit"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T13:12:49-04:00"
* lastModified = "2026-09-14T13:12:49-04:00"
* requester.reference = "Device/visit-agent"
* reasonCode.text = "The patient gave a new mobile number by telephone."
* restriction.period.end = "2026-09-21T13:12:49-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:0b9ace680f2f89ee28ddd5f1245186f352329c6bdffc68c6a553eae80ce1c74b"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#author "Author"
  * valueReference.reference = "Device/visit-agent"
* input[3]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#synchronous "Synchronous"
  * valueBoolean = true
* output[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#decision "Decision"
  * valueReference.reference = "Provenance/decision-synchronous"
* output[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#provenance "Provenance"
  * valueReference.reference = "Provenance/provenance-copilot"
* output[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#transaction-response "Transaction response"
  * valueReference.reference = "#response"

Instance: Task-task-synchronous-1
InstanceOf: Bundle
Usage: #inline
* id = "response"
* type = #transaction-response
* entry[0].response
  * status = "200 OK"
  * location = "Patient/amara/_history/2"
  * etag = "W/\"2\""
* entry[1].response
  * status = "201 Created"
  * location = "Provenance/provenance-copilot/_history/1"
  * etag = "W/\"1\""
* entry[2].response
  * status = "201 Created"
  * location = "AuditEvent/audit-copilot/_history/1"
  * etag = "W/\"1\""
* entry[3].response
  * status = "200 OK"
  * location = "Task/task-synchronous/_history/3"
  * etag = "W/\"3\""
