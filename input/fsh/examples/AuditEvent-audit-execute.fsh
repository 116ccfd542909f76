// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: AuditEvent-audit-execute
InstanceOf: AuditEvent
Usage: #example
* id = "audit-execute"
* meta.security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/dose-titration"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256-v2:c1ae6a6b3cc48040814e153504060018faeab9176df895434306fbcb3b754abb"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-result"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/execution-result#applied "Applied"
* type = http://terminology.hl7.org/CodeSystem/audit-event-type#rest "RESTful Operation"
* subtype[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event#execute "Execute"
* subtype[1] = http://hl7.org/fhir/restful-interaction#transaction "transaction"
* action = #E
* recorded = "2026-09-14T16:11:32-04:00"
* outcome = #0
* agent[0]
  * who.reference = "Practitioner/dr-lindqvist"
  * requestor = true
* source.observer.display = "Review host"
* entity[0].what.reference = "Bundle/dose-titration"
* entity[1]
  * what.reference = "Patient/amara"
  * type = http://terminology.hl7.org/CodeSystem/audit-entity-type#1 "Person"
  * role = http://terminology.hl7.org/CodeSystem/object-role#1 "Patient"
