// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: AuditEvent-audit-failed
InstanceOf: AuditEvent
Usage: #example
* id = "audit-failed"
* meta.security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
* extension[0]
  * extension[0]
    * url = "proposal"
    * valueUri = "Bundle/disenrolment"
  * extension[1]
    * url = "version"
    * valueId = "1"
  * extension[2]
    * url = "digest"
    * valueString = "sha256-v2:2351ac18c290407b4cf1755b76a29a9e8a15c6288fd6ffe104d963a4dc73e15b"
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-snapshot"
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/execution-result"
  * valueCoding = https://fhir-change-proposals.github.io/ig/CodeSystem/execution-result#forbidden "Forbidden"
* type = http://terminology.hl7.org/CodeSystem/audit-event-type#rest "RESTful Operation"
* subtype[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event#execute "Execute"
* subtype[1] = http://hl7.org/fhir/restful-interaction#transaction "transaction"
* action = #E
* recorded = "2026-09-14T13:30:02-04:00"
* outcome = #4
* outcomeDesc = "The Store refused access."
* agent[0]
  * who.reference = "Practitioner/nurse-baptiste"
  * requestor = true
* source.observer.display = "Review host"
* entity[0].what.reference = "Bundle/disenrolment"
* entity[1]
  * what.reference = "Patient/amara"
  * type = http://terminology.hl7.org/CodeSystem/audit-entity-type#1 "Person"
  * role = http://terminology.hl7.org/CodeSystem/object-role#1 "Patient"
