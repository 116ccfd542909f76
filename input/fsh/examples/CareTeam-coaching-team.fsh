// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CareTeam-coaching-team
InstanceOf: CareTeam
Usage: #example
* id = "coaching-team"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* name = "Telephone coaching team"
* subject.reference = "Patient/amara"
* period.start = "2026-03-09"
* participant[0].member.reference = "Practitioner/nurse-baptiste"
