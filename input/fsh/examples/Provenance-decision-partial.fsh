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
    * valueString = "sha256:4a4653a18d798fd569ee838f78cd0aef6b22fcc6a0fc354755abc3afe78162e8"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "801e3a7d8f2e922405beef4841f0d2ead9c21e146ae979f5b8341928a7d304ef"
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
