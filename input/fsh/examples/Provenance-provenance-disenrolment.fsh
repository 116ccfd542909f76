// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-provenance-disenrolment
InstanceOf: Provenance
Usage: #example
* id = "provenance-disenrolment"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#execution "Execution"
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
  * extension[4]
    * url = "entry"
    * valueUnsignedInt = 3
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* target[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 0
  * reference = "CarePlan/coaching-plan"
* target[1]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 1
  * reference = "CareTeam/coaching-team"
* recorded = "2026-09-14T13:30:02-04:00"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#apply "Apply"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#author "Author"
  * who.reference = "Device/enrolment-rules"
* agent[1]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * who.reference = "Practitioner/nurse-baptiste"
  * onBehalfOf.reference = "Practitioner/dr-lindqvist"
* entity[0]
  * role = #source
  * what.reference = "Bundle/disenrolment"
