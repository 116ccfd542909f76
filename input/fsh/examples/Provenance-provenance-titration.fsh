// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: Provenance-provenance-titration
InstanceOf: Provenance
Usage: #example
* id = "provenance-titration"
* meta
  * security[0] = http://terminology.hl7.org/CodeSystem/v3-ActReason#HTEST "test health data"
  * tag[0] = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record#execution "Execution"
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
* extension[2]
  * extension[0]
    * url = "name"
    * valueString = "2"
  * extension[1]
    * url = "entry"
    * valueUnsignedInt = 3
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/approved-group"
* target[0]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 0
  * reference = "MedicationRequest/lisinopril"
* target[1]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 1
  * reference = "ServiceRequest/metabolic-panel"
* target[2]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 2
  * reference = "Appointment/bp-review"
* target[3]
  * extension[0]
    * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
    * valueUnsignedInt = 3
  * reference = "Goal/bp-goal"
* recorded = "2026-09-14T16:11:32-04:00"
* policy[0] = "urn:synthetic-clinic:policy:prescribing|3"
* reason[0].coding[0]
  * system = "http://terminology.hl7.org/CodeSystem/v3-ObservationValue"
  * version = "4.0.0"
  * code = #AIAST
  * display = "Artificial Intelligence asserted"
* activity = https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity#apply "Apply"
* agent[0]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#author "Author"
  * who.reference = "Device/visit-agent"
* agent[1]
  * type = http://terminology.hl7.org/CodeSystem/provenance-participant-type#verifier "Verifier"
  * who.reference = "Practitioner/dr-lindqvist"
* entity[0]
  * role = #source
  * what.reference = "Bundle/dose-titration"
* entity[1]
  * role = #source
  * what.reference = "Provenance/decision-approve"
