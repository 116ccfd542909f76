// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: MedicationRequest-atorvastatin
InstanceOf: MedicationRequest
Usage: #example
* id = "atorvastatin"
* meta
  * versionId = "1"
  * lastUpdated = "2025-11-17T09:45:00-05:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* intent = #order
* medicationCodeableConcept
  * coding[0] = http://www.nlm.nih.gov/research/umls/rxnorm#83367 "atorvastatin"
  * text = "Atorvastatin"
* subject.reference = "Patient/amara"
* authoredOn = "2025-11-17"
* requester.reference = "Practitioner/dr-lindqvist"
* reasonReference[0].reference = "Condition/hyperlipidemia"
* dosageInstruction[0]
  * text = "Take 20 mg by mouth once daily."
  * timing.repeat
    * frequency = 1
    * period = 1
    * periodUnit = #d
  * route = http://snomed.info/sct#26643006 "Oral route"
  * doseAndRate[0].doseQuantity = 20 'mg' "mg"
