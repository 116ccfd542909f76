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
    * valueString = "sha256:8caef47fca3dc0c60fea926df3231d76a270d7b810db4f78b205410e97d4a2c6"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/view-hash"
  * valueString = "4d1c14c03f85826a76a4eb5e4cd66fd102ae17e33f6c7c3d51f4b075530ac1b3"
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
