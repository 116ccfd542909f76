// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-statin-switch
InstanceOf: Bundle
Usage: #example
* id = "statin-switch"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "Atorvastatin: status active → stopped; status reason added: \u201cMuscle aches\u201d. New medication order: Rosuvastatin, 10 mg, once a day. New order: Lipid panel, 2026-11-09."
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "She reports muscle aches on atorvastatin that cleared when she paused it, and LDL cholesterol is still 138 mg/dL."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Communication/muscle-aches"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Observation/ldl"
  * extension[4]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-replaces"
    * valueUri = "Bundle/statin-increase"
  * extension[5]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/visit-agent"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "4760befd-8898-4a01-bdb2-637e1a255cb3"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Atorvastatin: status active → stopped; status reason added: \u201cMuscle aches\u201d"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "statin"
  * fullUrl = "urn:uuid:60c5590f-72ee-4292-b954-5afc28bf63ca"
  * resource = Bundle-statin-switch-1
  * request
    * method = #PATCH
    * url = "MedicationRequest/atorvastatin"
    * ifMatch = "W/\"1\""
* entry[1]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "New medication order: Rosuvastatin, 10 mg, once a day"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "statin"
  * fullUrl = "urn:uuid:06f8faea-3b5f-4976-91b6-d063a07ba4ff"
  * resource = Bundle-statin-switch-2
  * request
    * method = #POST
    * url = "MedicationRequest"
    * ifNoneExist = "identifier=https://fhir-change-proposals.github.io/ig/sid/proposal-entry|06f8faea-3b5f-4976-91b6-d063a07ba4ff"
* entry[2]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "New order: Lipid panel, 2026-11-09"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "statin"
  * fullUrl = "urn:uuid:55eae50b-75e2-4299-8f2c-18be84ca0797"
  * resource = Bundle-statin-switch-3
  * request
    * method = #POST
    * url = "ServiceRequest"
    * ifNoneExist = "identifier=https://fhir-change-proposals.github.io/ig/sid/proposal-entry|55eae50b-75e2-4299-8f2c-18be84ca0797"

Instance: Bundle-statin-switch-1
InstanceOf: Parameters
Usage: #inline
* parameter[0]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #replace
  * part[1]
    * name = "path"
    * valueString = "MedicationRequest.status"
  * part[2]
    * name = "value"
    * valueCode = #stopped
* parameter[1]
  * name = "operation"
  * part[0]
    * name = "type"
    * valueCode = #add
  * part[1]
    * name = "path"
    * valueString = "MedicationRequest"
  * part[2]
    * name = "name"
    * valueString = "statusReason"
  * part[3]
    * name = "value"
    * valueCodeableConcept.text = "Muscle aches"

Instance: Bundle-statin-switch-2
InstanceOf: MedicationRequest
Usage: #inline
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal-entry"
  * value = "06f8faea-3b5f-4976-91b6-d063a07ba4ff"
* status = #active
* intent = #order
* medicationCodeableConcept
  * coding[0] = http://www.nlm.nih.gov/research/umls/rxnorm#301542 "rosuvastatin"
  * text = "Rosuvastatin"
* subject.reference = "Patient/amara"
* authoredOn = "2026-09-14"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hyperlipidemia"
* dosageInstruction[0]
  * text = "Take 10 mg by mouth once daily."
  * timing.repeat
    * frequency = 1
    * period = 1
    * periodUnit = #d
  * route = http://snomed.info/sct#26643006 "Oral route"
  * doseAndRate[0].doseQuantity = 10 'mg' "mg"
* priorPrescription.reference = "MedicationRequest/atorvastatin"

Instance: Bundle-statin-switch-3
InstanceOf: ServiceRequest
Usage: #inline
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal-entry"
  * value = "55eae50b-75e2-4299-8f2c-18be84ca0797"
* status = #active
* intent = #order
* code
  * coding[0] = http://loinc.org#24331-1 "Lipid 1996 panel - Serum or Plasma"
  * text = "Lipid panel"
* subject.reference = "Patient/amara"
* occurrenceDateTime = "2026-11-09"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hyperlipidemia"
