// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-decision-synchronous
InstanceOf: Provenance
Usage: #example
* id = "decision-synchronous"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#decision "Decision"
* contained[0] = Provenance-decision-synchronous-1
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/copilot-edit"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256:61ff844bb99fab49f16a5c2a071f112db7350b9d07b996b67badbaacff3ddef6"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "sha256:726a429eccb461415340b031263e858f3dcb6febd6232cf86877b0639e01e0af"
* extension[2]
  * extension[0]
    * url = "name"
    * valueString = "1"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 0
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* extension[3]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/risk-tier#medium "Medium"
* extension[4]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-state"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state#applied "Applied"
* extension[5]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-output"
  * valueReference.reference = "#response"
* target[0].reference = "Bundle/copilot-edit"
* occurredPeriod
  * start = "2026-09-14T13:12:40-04:00"
  * end = "2026-09-14T13:12:49-04:00"
* recorded = "2026-09-14T13:12:49-04:00"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#approve "Approve"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * role[0].text = "nurse"
  * who.reference = "Practitioner/nurse-baptiste"
  * onBehalfOf.reference = "Practitioner/dr-lindqvist"

Instance: Provenance-decision-synchronous-1
InstanceOf: Bundle
Usage: #inline
* id = "response"
* type = #transaction-response
* entry[0].response
  * status = "200 OK"
  * location = "Patient/amara/_history/2"
  * etag = "W/\"2\""
* entry[1].response
  * status = "200 OK"
  * location = "Provenance/decision-synchronous/_history/2"
  * etag = "W/\"2\""
* entry[2].response
  * status = "201 Created"
  * location = "Provenance/provenance-copilot/_history/1"
  * etag = "W/\"1\""
* entry[3].response
  * status = "201 Created"
  * location = "AuditEvent/audit-copilot/_history/1"
  * etag = "W/\"1\""
