// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: MedicationRequest-lisinopril
InstanceOf: MedicationRequest
Usage: #example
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
