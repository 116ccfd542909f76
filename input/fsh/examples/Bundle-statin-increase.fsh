// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Bundle-statin-increase
InstanceOf: Bundle
Usage: #example
* id = "statin-increase"
* meta
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
    * valueString = "Atorvastatin: dose 20 mg → 40 mg; dosage text changed. New order: Lipid panel, 2026-11-09."
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
    * valueString = "LDL cholesterol is 138 mg/dL after ten months on atorvastatin 20 mg."
  * extension[2]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-evidence"
    * valueUri = "Observation/ldl"
  * extension[3]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
    * valueUri = "Device/visit-agent"
  * versionId = "1"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal"
  * value = "0bf13d85-ec05-40a5-a5a7-f6008887f555"
* type = #transaction
* entry[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "Atorvastatin: dose 20 mg → 40 mg; dosage text changed"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "statin"
  * fullUrl = "urn:uuid:e8bc163c-82ee-4187-b328-8c7d4ac636db"
  * resource = Bundle-statin-increase-1
  * request
    * method = #PATCH
    * url = "MedicationRequest/atorvastatin"
    * ifMatch = "W/\"1\""
* entry[1]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-intent"
    * valueString = "New order: Lipid panel, 2026-11-09"
  * extension[1]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/entry-group"
    * valueString = "statin"
  * fullUrl = "urn:uuid:ad328846-aa18-432a-b358-16374511cac1"
  * resource = Bundle-statin-increase-2
  * request
    * method = #POST
    * url = "ServiceRequest"
    * ifNoneExist = "identifier=https://fhir-change-proposals.github.io/ig/sid/proposal-entry|ad328846-aa18-432a-b358-16374511cac1"

Instance: Bundle-statin-increase-1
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
    * valueDecimal = 40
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
    * valueString = "Take 40 mg by mouth once daily."

Instance: Bundle-statin-increase-2
InstanceOf: ServiceRequest
Usage: #inline
* identifier[0]
  * system = "https://fhir-change-proposals.github.io/ig/sid/proposal-entry"
  * value = "ad328846-aa18-432a-b358-16374511cac1"
* status = #active
* intent = #order
* code
  * coding[0] = http://loinc.org#24331-1 "Lipid 1996 panel - Serum or Plasma"
  * text = "Lipid panel"
* subject.reference = "Patient/amara"
* occurrenceDateTime = "2026-11-09"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hyperlipidemia"
