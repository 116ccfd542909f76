// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-superseded
InstanceOf: Task
Usage: #example
* id = "task-superseded"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "version"
    * valueString = "Observation/ldl/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "0bf13d85-ec05-40a5-a5a7-f6008887f555"
* status = #cancelled
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#superseded "Superseded"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "Atorvastatin: dose 20 mg → 40 mg; dosage text changed. New order: Lipid panel, 2026-11-09."
* focus.reference = "Bundle/statin-increase"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T11:02:00-04:00"
* lastModified = "2026-09-14T14:22:00-04:00"
* requester.reference = "Device/visit-agent"
* owner.reference = "Practitioner/dr-lindqvist"
* reasonCode.text = "LDL cholesterol is 138 mg/dL after ten months on atorvastatin 20 mg."
* restriction.period.end = "2026-09-21T11:02:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:5cd458effd498e41e2ea1bc9216e4f7e50817d056718d4fa4538a7f2411028ae"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* input[3]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#grounds-changed "Grounds changed"
  * valueString = "A message from the patient arrived after this was drafted."
