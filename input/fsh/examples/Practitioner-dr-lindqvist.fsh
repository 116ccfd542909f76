// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Practitioner-dr-lindqvist
InstanceOf: Practitioner
Usage: #example
* id = "dr-lindqvist"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* active = true
* name[0]
  * family = "Lindqvist"
  * given[0] = "Elin"
  * prefix[0] = "Dr"
* qualification[0].code
  * coding[0] = https://fhir-change-proposals.github.io/ig/sid/qualification#prescriber
  * text = "physician"
