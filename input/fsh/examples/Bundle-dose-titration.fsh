// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-dose-titration
InstanceOf: Bundle
Usage: #example
* id = "dose-titration"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "Lisinopril: dose 10 mg → 20 mg; dosage text changed. New order: Basic metabolic panel, 2026-09-28. New appointment: Blood pressure review, 2026-10-12 15:00 UTC-04:00, proposed. Systolic blood pressure below 130 mmHg: target due 2026-09-14 → 2026-10-12."
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "Blood pressure is 152/92 mmHg after six months on lisinopril 10 mg, taken regularly. Potassium and creatinine are normal."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Encounter/bp-visit"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Observation/bp-latest"
  * extension[4]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Observation/potassium/_history/1"
  * extension[5]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Observation/creatinine/_history/1"
  * extension[6]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/visit-agent"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "446084d4-9db0-4991-8f20-c2035444d426"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Lisinopril: dose 10 mg → 20 mg; dosage text changed"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "titration"
  * fullUrl = "urn:uuid:628b49d9-6dcd-497a-830d-d4f597705899"
  * resource = Bundle-dose-titration-1
  * request
    * method = #PATCH
    * url = "MedicationRequest/lisinopril"
    * ifMatch = "W/\"2\""
* entry[1]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "New order: Basic metabolic panel, 2026-09-28"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "titration"
  * fullUrl = "urn:uuid:c4447403-8d45-4e40-a471-4afefa7bf8da"
  * resource = Bundle-dose-titration-2
  * request
    * method = #POST
    * url = "ServiceRequest"
    * ifNoneExist = "identifier=https://fhir-change-proposals.github.io/ig/sid/proposal-entry|c4447403-8d45-4e40-a471-4afefa7bf8da"
* entry[2]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "New appointment: Blood pressure review, 2026-10-12 15:00 UTC-04:00, proposed"
  * fullUrl = "urn:uuid:cece8a9c-ecfb-4c7e-bee4-f3346d5e2544"
  * resource = Bundle-dose-titration-3
  * request
    * method = #POST
    * url = "Appointment"
    * ifNoneExist = "identifier=https://fhir-change-proposals.github.io/ig/sid/proposal-entry|cece8a9c-ecfb-4c7e-bee4-f3346d5e2544"
* entry[3]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Systolic blood pressure below 130 mmHg: target due 2026-09-14 → 2026-10-12"
  * fullUrl = "urn:uuid:a2f1a68a-3cf7-4ab1-8245-ba34e6a348b6"
  * resource = Bundle-dose-titration-4
  * request
    * method = #PATCH
    * url = "Goal/bp-goal"
    * ifMatch = "W/\"1\""

Instance: Bundle-dose-titration-1
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "MedicationRequest.dosageInstruction.where(timing.repeat.frequency = 1 and timing.repeat.period = 1 and timing.repeat.periodUnit = 'd').doseAndRate.dose.ofType(Quantity).value"
  * part[2]
    * name = "value"
    * valueDecimal = 20
* parameter[1]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "MedicationRequest.dosageInstruction.where(timing.repeat.frequency = 1 and timing.repeat.period = 1 and timing.repeat.periodUnit = 'd').text"
  * part[2]
    * name = "value"
    * valueString = "Take 20 mg by mouth once daily."

Instance: Bundle-dose-titration-2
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

Instance: Bundle-dose-titration-3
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

Instance: Bundle-dose-titration-4
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "Goal.target.where(measure.coding.code = '8480-6').due"
  * part[2]
    * name = "value"
    * valueDate = "2026-10-12"
