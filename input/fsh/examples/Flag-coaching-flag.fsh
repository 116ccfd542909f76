// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Flag-coaching-flag
InstanceOf: Flag
Usage: #example
* id = "coaching-flag"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* category[0] = http://terminology.hl7.org/CodeSystem/flag-category#admin "Administrative"
* code.text = "Enrolled in telephone coaching"
* subject.reference = "Patient/amara"
