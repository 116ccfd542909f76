// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CommunicationRequest-coaching-reminder
InstanceOf: CommunicationRequest
Usage: #example
* id = "coaching-reminder"
* meta
  * versionId = "1"
  * lastUpdated = "2026-09-01T06:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #draft
* subject.reference = "Patient/amara"
* payload[0].contentString = "Your monthly coaching call is next week."
* occurrenceDateTime = "2026-09-29"
* recipient[0].reference = "Patient/amara"
