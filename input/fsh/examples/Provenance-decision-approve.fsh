// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-decision-approve
InstanceOf: Provenance
Usage: #example
* id = "decision-approve"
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
  * valueString = "d8e6adf8219a5b988eeff2d3e39411b7af23cba5e271078767747dbbae856650"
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
  * extension[0]
    * url = "name"
    * valueString = "2"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 3
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* extension[4]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#high "High"
* target[0].reference = "Bundle/dose-titration"
* target[1].reference = "Task/task-approved"
* occurredPeriod
  * start = "2026-09-14T16:10:05-04:00"
  * end = "2026-09-14T16:11:30-04:00"
* recorded = "2026-09-14T16:11:30-04:00"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#approve "Approve"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * role[0].text = "physician"
  * who.reference = "Practitioner/dr-lindqvist"
