// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Communication-muscle-aches
InstanceOf: Communication
Usage: #example
* id = "muscle-aches"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-14T14:20:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #completed
* subject.reference = "Patient/amara"
* sent = "2026-09-14T14:20:00-04:00"
* recipient[0].reference = "Practitioner/dr-lindqvist"
* sender.reference = "Patient/amara"
* payload[0].contentString = "I forgot to say that my thighs have ached since I began the cholesterol tablet. It went away when I missed a week on holiday. No weakness, and no dark urine."
