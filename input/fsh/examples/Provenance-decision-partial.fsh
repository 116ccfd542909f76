// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-decision-partial
InstanceOf: Provenance
Usage: #example
* id = "decision-partial"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#decision "Decision"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/dose-titration"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256:b2a40167fc2b61c04b9ff4afefa2e0f04baf91db3cba6ee0eebe4a035faf595d"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "sha256:a26b93fec4be5f90771e754345d581f93a55e317f0fac3fd01704b9a5f82d947"
* extension[2]
  * extension[0]
    * url = "name"
    * valueString = "1"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 0
  * extension[2]
    * url = "entry"
    * valueUnsignedInt = 1
  * extension[3]
    * url = "entry"
    * valueUnsignedInt = 2
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* extension[3]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* target[0].reference = "Bundle/dose-titration"
* target[1].reference = "Task/task-partially-applied"
* occurredPeriod
  * start = "2026-09-14T16:10:05-04:00"
  * end = "2026-09-14T16:12:10-04:00"
* recorded = "2026-09-14T16:12:10-04:00"
* reason[0].text = "I will agree a new date for the goal with her at the review."
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#approve "Approve"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * role[0].text = "physician"
  * who.reference = "Practitioner/dr-lindqvist"
