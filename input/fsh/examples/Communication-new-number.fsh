// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Communication-new-number
InstanceOf: Communication
Usage: #example
* id = "new-number"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-14T13:12:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #completed
* subject.reference = "Patient/amara"
* received = "2026-09-14T13:10:00-04:00"
* recipient[0].reference = "Practitioner/nurse-baptiste"
* sender.reference = "Patient/amara"
* payload[0].contentString = "Telephoned to say that her mobile number is now 202-555-0178."
