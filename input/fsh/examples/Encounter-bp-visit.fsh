// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Encounter-bp-visit
InstanceOf: Encounter
Usage: #example
* id = "bp-visit"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-14T10:40:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #finished
* class = http://terminology.hl7.org/CodeSystem/v3-ActCode#AMB "ambulatory"
* type[0].text = "Blood pressure review"
* subject.reference = "Patient/amara"
* participant[0].individual.reference = "Practitioner/dr-lindqvist"
* period
  * start = "2026-09-14T10:15:00-04:00"
  * end = "2026-09-14T10:40:00-04:00"
* reasonReference[0].reference = "Condition/hypertension"
