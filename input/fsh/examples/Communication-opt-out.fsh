// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Communication-opt-out
InstanceOf: Communication
Usage: #example
* id = "opt-out"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-14T12:05:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #completed
* subject.reference = "Patient/amara"
* sent = "2026-09-14T12:05:00-04:00"
* recipient[0].reference = "Practitioner/dr-lindqvist"
* sender.reference = "Patient/amara"
* payload[0].contentString = "I would like to stop the monthly coaching calls. I will keep checking my pressure at home."
