// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Patient-amara
InstanceOf: Patient
Usage: #example
* id = "amara"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* identifier[0]
  * type = http://terminology.hl7.org/CodeSystem/v2-0203#MR "Medical record number"
  * system = "urn:oid:2.999.1"
  * value = "SYN-40117"
* active = true
* name[0]
  * use = #official
  * family = "Testa"
  * given[0] = "Amara"
* telecom[0]
  * system = #phone
  * value = "202-555-0143"
  * use = #mobile
* telecom[1]
  * system = #phone
  * value = "202-555-0117"
  * use = #home
* gender = #female
* birthDate = "1968-04-22"
* generalPractitioner[0].reference = "Practitioner/dr-lindqvist"
