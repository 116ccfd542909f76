// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Parameters-plan-titration
InstanceOf: Parameters
Usage: #example
* id = "plan-titration"
* parameter[0]
  * name = "proposal-digest"
  * valueString = "sha256-v2:c1ae6a6b3cc48040814e153504060018faeab9176df895434306fbcb3b754abb"
* parameter[1]
  * name = "plan-digest"
  * valueString = "plan-sha256:084bcd4b68293ffa91178e1ff06eec53881a1769d5b138a8133f04386fdb7a3e"
* parameter[2]
  * name = "patient"
  * valueReference.reference = "Patient/amara"
* parameter[3]
  * name = "summary"
  * valueString = "Lisinopril: dose 10 mg → 20 mg; dosage text changed. New order: Basic metabolic panel, 2026-09-28. New appointment: Blood pressure review, 2026-10-12 15:00 UTC-04:00, proposed. Systolic blood pressure below 130 mmHg: target due 2026-09-14 → 2026-10-12."
* parameter[4]
  * name = "reason"
  * valueString = "Blood pressure is 152/92 mmHg after six months on lisinopril 10 mg, taken regularly. Potassium and creatinine are normal."
* parameter[5]
  * name = "evidence"
  * valueUri = "Encounter/bp-visit"
* parameter[6]
  * name = "evidence"
  * valueUri = "Observation/bp-latest"
* parameter[7]
  * name = "evidence"
  * valueUri = "Observation/potassium/_history/1"
* parameter[8]
  * name = "evidence"
  * valueUri = "Observation/creatinine/_history/1"
* parameter[9]
  * name = "approvable"
  * valueBoolean = true
* parameter[10]
  * name = "risk"
  * valueCode = #high
* parameter[11]
  * name = "reviewers"
  * valuePositiveInt = 1
* parameter[12]
  * name = "qualification"
  * valueCoding = https://fhir-change-proposals.github.io/ig/sid/qualification#prescriber
* parameter[13]
  * name = "finding"
  * part[0]
    * name = "severity"
    * valueCode = #information
  * part[1]
    * name = "text"
    * valueString = "Codes were not checked against: http://loinc.org."
  * part[2]
    * name = "rule"
    * valueString = "terminology-unchecked"
* parameter[14]
  * name = "entry"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 0
  * part[1]
    * name = "outcome"
    * valueCode = #update
  * part[2]
    * name = "target"
    * valueString = "MedicationRequest/lisinopril"
  * part[3]
    * name = "group"
    * valueString = "1"
  * part[4]
    * name = "risk"
    * valueCode = #high
  * part[5]
    * name = "summary"
    * valueString = "Lisinopril: dose 10 mg → 20 mg; dosage text changed"
  * part[6]
    * name = "before"
    * resource = Parameters-plan-titration-1
  * part[7]
    * name = "after"
    * resource = Parameters-plan-titration-2
* parameter[15]
  * name = "entry"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 1
  * part[1]
    * name = "outcome"
    * valueCode = #create
  * part[2]
    * name = "group"
    * valueString = "1"
  * part[3]
    * name = "risk"
    * valueCode = #medium
  * part[4]
    * name = "summary"
    * valueString = "New order: Basic metabolic panel, 2026-09-28"
  * part[5]
    * name = "after"
    * resource = Parameters-plan-titration-3
* parameter[16]
  * name = "entry"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 2
  * part[1]
    * name = "outcome"
    * valueCode = #create
  * part[2]
    * name = "group"
    * valueString = "1"
  * part[3]
    * name = "risk"
    * valueCode = #low
  * part[4]
    * name = "summary"
    * valueString = "New appointment: Blood pressure review, 2026-10-12 15:00 UTC-04:00, proposed"
  * part[5]
    * name = "after"
    * resource = Parameters-plan-titration-4
* parameter[17]
  * name = "entry"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 3
  * part[1]
    * name = "outcome"
    * valueCode = #update
  * part[2]
    * name = "target"
    * valueString = "Goal/bp-goal"
  * part[3]
    * name = "group"
    * valueString = "2"
  * part[4]
    * name = "risk"
    * valueCode = #low
  * part[5]
    * name = "summary"
    * valueString = "Systolic blood pressure below 130 mmHg: target due 2026-09-14 → 2026-10-12"
  * part[6]
    * name = "before"
    * resource = Parameters-plan-titration-5
  * part[7]
    * name = "after"
    * resource = Parameters-plan-titration-6
* parameter[18]
  * name = "task"
  * valueReference.reference = "Task/task-pending-review"
* parameter[19]
  * name = "proposal"
  * valueReference.reference = "Bundle/dose-titration"
* parameter[20]
  * name = "proposal-version"
  * valueId = "1"
* parameter[21]
  * name = "state"
  * valueCode = #pending-review
* parameter[22]
  * name = "expires"
  * valueDateTime = "2026-09-21T11:02:00-04:00"
* parameter[23]
  * name = "view"
  * valueString = "sha256:a26b93fec4be5f90771e754345d581f93a55e317f0fac3fd01704b9a5f82d947"

Instance: Parameters-plan-titration-1
InstanceOf: MedicationRequest
Usage: #inline
* id = "lisinopril"
* meta
  * versionId = "2"
  * lastUpdated = "2026-09-14T07:30:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* intent = #order
* medicationCodeableConcept
  * coding[0] = http://www.nlm.nih.gov/research/umls/rxnorm#29046 "lisinopril"
  * text = "Lisinopril"
* subject.reference = "Patient/amara"
* authoredOn = "2026-03-09"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hypertension"
* note[0]
  * authorReference.reference = "Practitioner/pharmacist-rao"
  * time = "2026-09-14T07:30:00-04:00"
  * text = "Refills have been collected on time since March."
* dosageInstruction[0]
  * text = "Take 10 mg by mouth once daily."
  * timing.repeat
    * frequency = 1
    * period = 1
    * periodUnit = #d
  * route = http://snomed.info/sct#26643006 "Oral route"
  * doseAndRate[0].doseQuantity = 10 'mg' "mg"

Instance: Parameters-plan-titration-2
InstanceOf: MedicationRequest
Usage: #inline
* id = "lisinopril"
* meta
  * versionId = "2"
  * lastUpdated = "2026-09-14T07:30:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* intent = #order
* medicationCodeableConcept
  * coding[0] = http://www.nlm.nih.gov/research/umls/rxnorm#29046 "lisinopril"
  * text = "Lisinopril"
* subject.reference = "Patient/amara"
* authoredOn = "2026-03-09"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hypertension"
* note[0]
  * authorReference.reference = "Practitioner/pharmacist-rao"
  * time = "2026-09-14T07:30:00-04:00"
  * text = "Refills have been collected on time since March."
* dosageInstruction[0]
  * text = "Take 20 mg by mouth once daily."
  * timing.repeat
    * frequency = 1
    * period = 1
    * periodUnit = #d
  * route = http://snomed.info/sct#26643006 "Oral route"
  * doseAndRate[0].doseQuantity = 20 'mg' "mg"

Instance: Parameters-plan-titration-3
InstanceOf: ServiceRequest
Usage: #inline
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal-entry"
  * value = "c4447403-8d45-4e40-a471-4afefa7bf8da"
* status = #active
* intent = #order
* code
  * coding[0] = http://loinc.org#24321-2 "Basic metabolic 2000 panel - Serum or Plasma"
  * text = "Basic metabolic panel"
* subject.reference = "Patient/amara"
* occurrenceDateTime = "2026-09-28"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hypertension"

Instance: Parameters-plan-titration-4
InstanceOf: Appointment
Usage: #inline
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal-entry"
  * value = "cece8a9c-ecfb-4c7e-bee4-f3346d5e2544"
* status = #proposed
* reasonReference[0].reference = "Condition/hypertension"
* description = "Blood pressure review"
* supportingInformation[0].reference = "urn:uuid:c4447403-8d45-4e40-a471-4afefa7bf8da"
* start = "2026-10-12T15:00:00-04:00"
* end = "2026-10-12T15:20:00-04:00"
* participant[0]
  * actor.reference = "Patient/amara"
  * status = #needs-action
* participant[1]
  * actor.reference = "Practitioner/dr-lindqvist"
  * status = #needs-action

Instance: Parameters-plan-titration-5
InstanceOf: Goal
Usage: #inline
* id = "bp-goal"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* lifecycleStatus = #active
* description.text = "Systolic blood pressure below 130 mmHg"
* subject.reference = "Patient/amara"
* startDate = "2026-03-09"
* target[0]
  * measure = http://loinc.org#8480-6 "Systolic blood pressure"
  * detailQuantity
    * value = 130
    * comparator = #<
    * unit = "mmHg"
    * system = "http://unitsofmeasure.org"
    * code = #mm[Hg]
  * dueDate = "2026-09-14"
* addresses[0].reference = "Condition/hypertension"

Instance: Parameters-plan-titration-6
InstanceOf: Goal
Usage: #inline
* id = "bp-goal"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* lifecycleStatus = #active
* description.text = "Systolic blood pressure below 130 mmHg"
* subject.reference = "Patient/amara"
* startDate = "2026-03-09"
* target[0]
  * measure = http://loinc.org#8480-6 "Systolic blood pressure"
  * detailQuantity
    * value = 130
    * comparator = #<
    * unit = "mmHg"
    * system = "http://unitsofmeasure.org"
    * code = #mm[Hg]
  * dueDate = "2026-10-12"
* addresses[0].reference = "Condition/hypertension"
