// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Parameters-plan-copilot
InstanceOf: Parameters
Usage: #example
* id = "plan-copilot"
* parameter[0]
  * name = "proposal-digest"
  * valueString = "sha256-v2:0b9ace680f2f89ee28ddd5f1245186f352329c6bdffc68c6a553eae80ce1c74b"
* parameter[1]
  * name = "plan-digest"
  * valueString = "plan-sha256:84c4b7bed9c6a1e8c565bd74e05475e8632ddeea823f4b00c4d55f618ba7c9bb"
* parameter[2]
  * name = "patient"
  * valueReference.reference = "Patient/amara"
* parameter[3]
  * name = "summary"
  * valueString = "Patient record: mobile phone \u201c202-555-0143\u201d → \u201c202-555-0178\u201d."
* parameter[4]
  * name = "reason"
  * valueString = "The patient gave a new mobile number by telephone."
* parameter[5]
  * name = "evidence"
  * valueUri = "Communication/new-number"
* parameter[6]
  * name = "approvable"
  * valueBoolean = true
* parameter[7]
  * name = "risk"
  * valueCode = #medium
* parameter[8]
  * name = "reviewers"
  * valuePositiveInt = 1
* parameter[9]
  * name = "entry"
  * part[0]
    * name = "index"
    * valueUnsignedInt = 0
  * part[1]
    * name = "outcome"
    * valueCode = #update
  * part[2]
    * name = "target"
    * valueString = "Patient/amara"
  * part[3]
    * name = "group"
    * valueString = "1"
  * part[4]
    * name = "risk"
    * valueCode = #medium
  * part[5]
    * name = "summary"
    * valueString = "Patient record: mobile phone \u201c202-555-0143\u201d → \u201c202-555-0178\u201d"
  * part[6]
    * name = "before"
    * resource = Parameters-plan-copilot-1
  * part[7]
    * name = "after"
    * resource = Parameters-plan-copilot-2

Instance: Parameters-plan-copilot-1
InstanceOf: Patient
Usage: #inline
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

Instance: Parameters-plan-copilot-2
InstanceOf: Patient
Usage: #inline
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
  * value = "202-555-0178"
  * use = #mobile
* telecom[1]
  * system = #phone
  * value = "202-555-0117"
  * use = #home
* gender = #female
* birthDate = "1968-04-22"
* generalPractitioner[0].reference = "Practitioner/dr-lindqvist"
