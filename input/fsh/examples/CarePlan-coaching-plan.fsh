// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CarePlan-coaching-plan
InstanceOf: CarePlan
Usage: #example
* id = "coaching-plan"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* intent = #plan
* title = "Telephone coaching for blood pressure"
* subject.reference = "Patient/amara"
* period.start = "2026-03-09"
* careTeam[0].reference = "CareTeam/coaching-team"
* addresses[0].reference = "Condition/hypertension"
* goal[0].reference = "Goal/bp-goal"
