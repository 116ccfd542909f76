// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-decision-synchronous
InstanceOf: Provenance
Usage: #example
* id = "decision-synchronous"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#decision "Decision"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/copilot-edit"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256-v2:0b9ace680f2f89ee28ddd5f1245186f352329c6bdffc68c6a553eae80ce1c74b"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "sha256:726a429eccb461415340b031263e858f3dcb6febd6232cf86877b0639e01e0af"
* extension[2]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/plan-digest"
  * valueString = "plan-sha256:84c4b7bed9c6a1e8c565bd74e05475e8632ddeea823f4b00c4d55f618ba7c9bb"
* extension[3]
  * extension[0]
    * url = "name"
    * valueString = "1"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 0
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* extension[4]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#medium "Medium"
* extension[5]
  * extension[0]
    * url = "version"
    * valueString = "Communication/new-number/_history/1"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds"
* target[0].reference = "Bundle/copilot-edit"
* target[1].reference = "Task/task-synchronous"
* occurredPeriod
  * start = "2026-09-14T13:12:40-04:00"
  * end = "2026-09-14T13:12:49-04:00"
* recorded = "2026-09-14T13:12:49-04:00"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#approve "Approve"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * role[0] = https://fhir-change-proposals.github.io/ig/sid/qualification#nurse
  * who.reference = "Practitioner/nurse-baptiste"
  * onBehalfOf.reference = "Practitioner/dr-lindqvist"
