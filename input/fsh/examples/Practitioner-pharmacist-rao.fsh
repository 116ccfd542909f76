// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Practitioner-pharmacist-rao
InstanceOf: Practitioner
Usage: #example
* id = "pharmacist-rao"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* active = true
* name[0]
  * family = "Rao"
  * given[0] = "Anika"
* qualification[0].code
  * coding[0] = https://fhir-change-proposals.github.io/ig/sid/qualification#pharmacist
  * text = "pharmacist"
