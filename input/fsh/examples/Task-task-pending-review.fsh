// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Task-task-pending-review
InstanceOf: Task
Usage: #example
* id = "task-pending-review"
* meta
  * profile[0] = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "version"
    * valueString = "Encounter/bp-visit/_history/1"
  * extension[1]
    * url = "version"
    * valueString = "Observation/bp-latest/_history/1"
  * extension[2]
    * url = "version"
    * valueString = "Observation/creatinine/_history/1"
  * extension[3]
    * url = "version"
    * valueString = "Observation/potassium/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* extension[1]
  * extension[0]
    * url = "search"
    * valueString = "AllergyIntolerance?patient=Patient/amara"
  * extension[1]
    * url = "version"
    * valueString = "AllergyIntolerance/penicillin/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "446084d4-9db0-4991-8f20-c2035444d426"
* status = #requested
* businessStatus = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#pending-review "Pending review"
* intent = #proposal
* code
  * coding[0] = http://hl7.org/fhir/CodeSystem/task-code#fulfill "Fulfill the focal request"
  * coding[1] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#review "Review a change proposal"
* description = "Lisinopril: dose 10 mg → 20 mg; dosage text changed. New order: Basic metabolic panel, 2026-09-28. New appointment: Blood pressure review, 2026-10-12 15:00 UTC-04:00, proposed. Systolic blood pressure below 130 mmHg: target due 2026-09-14 → 2026-10-12."
* focus.reference = "Bundle/dose-titration"
* for.reference = "Patient/amara"
* authoredOn = "2026-09-14T11:02:00-04:00"
* lastModified = "2026-09-14T11:02:00-04:00"
* requester.reference = "Device/visit-agent"
* owner.reference = "Practitioner/dr-lindqvist"
* reasonCode.text = "Blood pressure is 152/92 mmHg after six months on lisinopril 10 mg, taken regularly. Potassium and creatinine are normal."
* restriction.period.end = "2026-09-21T11:02:00-04:00"
* input[0]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version "Proposal version"
  * valueId = "1"
* input[1]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest "Proposal digest"
  * valueString = "sha256-v2:c1ae6a6b3cc48040814e153504060018faeab9176df895434306fbcb3b754abb"
* input[2]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier "Risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* input[3]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#author "Author"
  * valueReference.reference = "Device/visit-agent"
* input[4]
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#policy "Policy"
  * valueUri = "urn:synthetic-clinic:policy:prescribing|3"
* input[5]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/demand-scope"
    * valueString = "MedicationRequest/lisinopril"
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-risk-tier "Required risk tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* input[6]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/demand-scope"
    * valueString = "MedicationRequest/lisinopril"
  * type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-qualification "Required qualification"
  * valueCoding = https://fhir-change-proposals.github.io/ig/sid/qualification#prescriber
