// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Device-visit-agent
InstanceOf: Device
Usage: #example
* id = "visit-agent"
* meta
  * versionId = "1"
  * lastUpdated = "2026-03-09T11:00:00-04:00"
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* status = #active
* deviceName[0]
  * name = "Visit agent"
  * type = #user-friendly-name
* type.text = "AI agent"
* version[0].value = "3.2"
