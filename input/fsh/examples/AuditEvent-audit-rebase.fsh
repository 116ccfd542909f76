// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: AuditEvent-audit-rebase
InstanceOf: AuditEvent
Usage: #example
* id = "audit-rebase"
* meta.security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "DocumentReference/envelope"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256-v2:3f8a87d02004a49e7733ee529bce1c9e20ea9ac6c8d1bd7112036a143267ac2f"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* type = http://terminology.hl7.org/CodeSystem/audit-event-type#rest "RESTful Operation"
* subtype[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event#rebase "Rebase"
* subtype[1] = http://hl7.org/fhir/restful-interaction#patch "patch"
* action = #U
* recorded = "2026-09-14T09:05:00-04:00"
* outcome = #0
* agent[0]
  * who.reference = "Practitioner/dr-lindqvist"
  * requestor = true
* source.observer.display = "Review host"
* entity[0].what.reference = "DocumentReference/envelope"
* entity[1]
  * what.reference = "Patient/amara"
  * type = http://terminology.hl7.org/CodeSystem/audit-entity-type#1 "Person"
  * role = http://terminology.hl7.org/CodeSystem/object-role#1 "Patient"
* entity[2]
  * what.reference = "MedicationRequest/lisinopril"
  * name = "MedicationRequest/lisinopril"
  * detail[0]
    * type = "pinned-version"
    * valueString = "1"
  * detail[1]
    * type = "rebased-version"
    * valueString = "2"
