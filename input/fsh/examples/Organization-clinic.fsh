// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Organization-clinic
InstanceOf: Organization
Usage: #example
* id = "clinic"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* active = true
* name = "Synthetic Family Clinic"
