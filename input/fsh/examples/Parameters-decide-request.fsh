// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Parameters-decide-request
InstanceOf: Parameters
Usage: #example
* id = "decide-request"
* parameter[0]
  * name = "verdict"
  * valueCode = #approve
* parameter[1]
  * name = "view"
  * valueString = "sha256:a26b93fec4be5f90771e754345d581f93a55e317f0fac3fd01704b9a5f82d947"
* parameter[2]
  * name = "shown"
  * valueInstant = "2026-09-14T16:10:05-04:00"
